package reduce

import (
	"slices"
	"strings"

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
