package triage

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// WithCloudStep inserts the change after a step, and keeps what counts steps pointing at the same ones.
func WithCloudStep(sc scenario.Scenario, after int, change scenario.CloudChange) scenario.Scenario {
	like := sc.Steps[after-1].Clone()
	like.Action, like.Imports, like.Cloud = scenario.Cloud, nil, &change
	added := []scenario.Step{like}
	if after == len(sc.Steps) {
		look := like.Clone()
		look.Action, look.Cloud, look.NoRefresh = scenario.Plan, nil, false
		if sc.Symptom.Kind == scenario.PerpetualDiff || sc.Symptom.Kind == scenario.WrongValue || sc.Symptom.Kind == scenario.InconsistentResult {
			look.Action = scenario.Apply // these show only after one
		}
		added, sc.Symptom.Step = append(added, look), 0
	}
	sc.Steps = slices.Insert(sc.Steps, after, added...)
	if sc.Symptom.Step > after {
		sc.Symptom.Step++
	}
	for i := range sc.CloudRules {
		if sc.CloudRules[i].Step > after {
			sc.CloudRules[i].Step++
		}
	}
	return sc
}

// WithoutStep removes a step, counted from 1, with the cloud rules that hold for it
// alone. It keeps what counts steps pointing at the same ones.
func WithoutStep(sc scenario.Scenario, number int) scenario.Scenario {
	sc.Steps = slices.Delete(sc.Steps, number-1, number)
	switch {
	case sc.Symptom.Step == number:
		sc.Symptom.Step = 0
	case sc.Symptom.Step > number:
		sc.Symptom.Step--
	}
	sc.CloudRules = slices.DeleteFunc(sc.CloudRules, func(rule scenario.CloudRule) bool { return rule.Step == number })
	for i := range sc.CloudRules {
		if sc.CloudRules[i].Step > number {
			sc.CloudRules[i].Step--
		}
	}
	return sc
}

// EditFile gives one of a step's files a new text, and makes the same change in its variants.
// It drops a variant that has its own version of the changed lines, and reports whether it did.
func EditFile(step *scenario.Step, name, text string) (dropped bool) {
	was, now := strings.SplitAfter(step.Files[name], "\n"), strings.SplitAfter(text, "\n")
	// The change is what lies between the lines that both start and end with. An insertion takes a line beside it along.
	for len(was) > 1 && len(now) > 1 && was[len(was)-1] == now[len(now)-1] {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	for len(was) > 1 && len(now) > 0 && was[0] == now[0] {
		was, now = was[1:], now[1:]
	}
	old, edited := "\n"+strings.Join(was, ""), "\n"+strings.Join(now, "")
	step.Variants = slices.DeleteFunc(step.Variants, func(v scenario.Variant) bool {
		switch ported, has := v.Files[name]; {
		case !has:
		case ported == step.Files[name]:
			v.Files[name] = text
		case strings.Count("\n"+ported, old) == 1:
			v.Files[name] = strings.Replace("\n"+ported, old, edited, 1)[1:]
		default:
			dropped = true
			return true
		}
		return false
	})
	step.Files[name] = text
	return dropped
}
