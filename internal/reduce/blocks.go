package reduce

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// spare returns the blocks that those of the symptom do not refer to.
func (r *Reduction) spare() []string {
	steps, symptom := r.now.steps, r.now.sc.Symptom
	subjects := steps.Subjects(symptom)
	// Where several blocks could be the one, any may go but the last.
	if steps.Find(scenario.BlockAddress(symptom.Address)) == nil && len(subjects) > 1 {
		subjects = steps.Asserted(symptom)
	}
	needed := steps.Needs(subjects...)
	var spare []string
	for _, file := range steps {
		for _, top := range file.Body {
			address := top.Address()
			isDefaultProvider := top.Name == "provider" && top.Child("alias") == nil && len(top.Body) > 0
			if top.Name != "locals" && top.Name != "variable" && !isDefaultProvider && !needed[address] && !slices.Contains(spare, address) {
				spare = append(spare, address)
			}
		}
	}
	return spare
}

func dropping(addresses ...string) cut {
	return cut{key: "block " + strings.Join(addresses, " "), name: strings.Join(addresses, "\n"), prepare: func(s *state) func() {
		return func() { s.steps.Drop(s.steps.Dependents(addresses...)) }
	}}
}

// unneededBlocks is the one cut that most often does it all.
func (r *Reduction) unneededBlocks() []cut {
	if spare := r.spare(); len(spare) > 1 {
		return []cut{dropping(spare...)}
	}
	return nil
}

// leafBlocks lists the blocks that no other block refers to, so that parents stay declared.
func (r *Reduction) leafBlocks() []cut {
	var cuts []cut
	for _, address := range r.spare() {
		if len(r.now.steps.Dependents(address)) == 1 {
			cuts = append(cuts, dropping(address))
		}
	}
	return cuts
}

// earlierSteps lists the steps before the one that shows the symptom.
func (r *Reduction) earlierSteps() []cut {
	if r.now.sc.Symptom.Step > 0 && r.now.sc.Symptom.Step < len(r.now.sc.Steps) {
		return nil
	}
	switch r.now.sc.Symptom.Kind {
	case scenario.ForcedReplacement, scenario.IgnoredChange, scenario.UnexpectedUpdate:
		if len(r.now.sc.Steps) == 2 {
			return nil
		}
	default:
	}
	var cuts []cut
	for i, step := range r.now.sc.Steps[:len(r.now.sc.Steps)-1] {
		name := fmt.Sprintf("an earlier %s step", step.Action)
		cuts = append(cuts, cut{key: fmt.Sprint("step ", i), name: name, prepare: func(s *state) func() {
			return func() { s.sc.Steps[i].Action = "" }
		}})
	}
	return cuts
}

// dropMarkedSteps removes the steps that lost their action, and the import steps that lost their targets.
func (s *state) dropMarkedSteps() {
	for i, step := range slices.Backward(s.scenario().Steps) {
		if step.Action == "" || (step.Action == scenario.Import && len(step.Imports) == 0) {
			s.sc.Steps, s.steps = slices.Delete(s.sc.Steps, i, i+1), slices.Delete(s.steps, i, i+1)
			if s.sc.Symptom.Step > i+1 {
				s.sc.Symptom.Step--
			}
		}
	}
}

// files lists the files, links and folders beside the configuration.
func (r *Reduction) files() []cut {
	var names []string
	for _, step := range r.now.sc.Steps {
		names = slices.AppendSeq(slices.AppendSeq(append(names, step.Folders...), maps.Keys(step.Files)), maps.Keys(step.Links))
	}
	slices.Sort(names)
	var cuts []cut
	for _, name := range slices.DeleteFunc(slices.Compact(names), scenario.IsConfig) {
		cuts = append(cuts, cut{key: "file " + name, name: name, prepare: func(s *state) func() {
			return func() {
				for i, step := range s.sc.Steps {
					delete(step.Files, name)
					delete(step.Links, name)
					s.sc.Steps[i].Folders = slices.DeleteFunc(step.Folders, func(folder string) bool { return folder == name })
				}
			}
		}})
	}
	return cuts
}

// sound rules out, without a run, what cannot be a valid and meaningful scenario.
func (r *Reduction) sound(next state) bool {
	symptom := next.sc.Symptom
	if len(next.steps.Subjects(symptom)) == 0 && len(r.now.steps.Subjects(symptom)) > 0 {
		return false
	}
	// A block that comes to refer to itself is no configuration.
	for _, file := range next.steps {
		for _, top := range file.Body {
			if top.Type() != "" && refersToItself(top) && !refersToItself(r.now.steps.Find(top.Address())) {
				return false
			}
		}
	}
	filled, emptied := map[string]bool{}, map[string]bool{}
	for _, file := range next.steps {
		for _, p := range file.Places() {
			if elements, join := hcledit.Elements(p.Node.Expr); join != nil {
				key := p.Top.Address() + "." + p.Path
				filled[key], emptied[key] = filled[key] || len(elements) > 0, true
			}
		}
	}
	for _, file := range r.now.steps {
		for _, p := range file.Places() {
			key := p.Top.Address() + "." + p.Path
			// An empty collection is another value, and often another bug.
			if elements, _ := hcledit.Elements(p.Node.Expr); len(elements) > 0 && emptied[key] && !filled[key] {
				return false
			}
		}
	}
	return r.lacking(next) <= r.lacking(r.now)
}

// lacking counts the required nested blocks that are missing.
func (r *Reduction) lacking(s state) int {
	count := 0
	for _, file := range s.steps {
		for _, top := range file.Body {
			schema := r.in.Schemas.Of(top)
			if schema == nil {
				continue
			}
			for _, p := range append(top.Inside(), hcledit.Place{Node: top}) {
				block := schema
				if field := hcledit.Lookup(schema, p.Path); field.Block != nil {
					block = field.Block.Block
				} else if p.Path != "" {
					continue
				}
				for name, nested := range block.NestedBlocks {
					if nested.MinItems > 0 && p.Node.Content().Child(name) == nil {
						count++
					}
				}
			}
		}
	}
	return count
}
