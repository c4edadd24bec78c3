package reduce

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// spare returns the addresses of the blocks that the symptom's blocks do not depend on.
func (r *Reduction) spare() []string {
	steps, symptom := r.now.steps, r.now.sc.Symptom
	subjects := steps.Subjects(symptom)
	// If the symptom could be in any of several blocks, each of them may be removed. sound makes sure that one remains.
	if steps.Find(scenario.BlockAddress(symptom.Address)) == nil && len(subjects) > 1 {
		subjects = steps.Asserted(symptom)
	}
	needed := steps.Needs(subjects...)
	var spare []string
	for _, top := range steps.All().Body {
		address := top.Address()
		isDefaultProvider := top.Name == "provider" && top.Child("alias") == nil && len(top.Body) > 0
		if top.Name != "locals" && top.Name != "variable" && !isDefaultProvider && !needed[address] && !slices.Contains(spare, address) {
			spare = append(spare, address)
		}
	}
	return spare
}

func dropping(addresses ...string) cut {
	return cut{key: "block " + strings.Join(addresses, " "), name: strings.Join(addresses, "\n"), change: func(s *state) {
		s.steps.Drop(s.steps.Dependents(addresses...))
	}}
}

// unneededBlocks returns one cut that removes all spare blocks at once, which often finishes the job in a single run.
func (r *Reduction) unneededBlocks() []cut {
	if spare := r.spare(); len(spare) > 1 {
		return []cut{dropping(spare...)}
	}
	return nil
}

// leafBlocks returns a cut for each spare block that no other block refers to, so that no reference is left dangling.
func (r *Reduction) leafBlocks() []cut {
	var cuts []cut
	for _, address := range r.spare() {
		if len(r.now.steps.Dependents(address)) == 1 {
			cuts = append(cuts, dropping(address))
		}
	}
	return cuts
}

// files returns a cut for each file, link and folder that is not configuration.
func (r *Reduction) files() []cut {
	var names []string
	for _, step := range r.now.sc.Steps {
		names = slices.AppendSeq(slices.AppendSeq(append(names, step.Folders...), maps.Keys(step.Files)), maps.Keys(step.Links))
	}
	slices.Sort(names)
	var cuts []cut
	for _, name := range slices.DeleteFunc(slices.Compact(names), scenario.IsConfig) {
		cuts = append(cuts, cut{key: "file " + name, name: name, change: func(s *state) {
			for i, step := range s.sc.Steps {
				delete(step.Files, name)
				delete(step.Links, name)
				s.sc.Steps[i].Folders = slices.DeleteFunc(step.Folders, func(folder string) bool { return folder == name })
			}
		}})
	}
	return cuts
}
