package reduce

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// earlierSteps returns a cut for each step before the one that shows the symptom.
func (r *Reduction) earlierSteps() []cut {
	if r.now.sc.Symptom.Step > 0 && r.now.sc.Symptom.Step < len(r.now.sc.Steps) {
		return nil
	}
	if r.now.sc.Symptom.Kind.ComparesSteps() && len(r.now.sc.Steps) == 2 {
		return nil
	}
	var cuts []cut
	for i, step := range r.now.sc.Steps[:len(r.now.sc.Steps)-1] {
		name := fmt.Sprintf("an earlier %s step", step.Action)
		cuts = append(cuts, cut{key: fmt.Sprint("step ", i), name: name, change: func(s *state) { s.sc.Steps[i].Action = "" }})
	}
	return cuts
}

// dropMarkedSteps removes the steps that a cut has marked by clearing their action, and import steps with nothing left to import.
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
