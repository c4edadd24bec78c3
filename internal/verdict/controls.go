package verdict

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// afresh is the prefix with which an assertion reads the state that the judged step's files give when applied to an empty state.
const afresh = "afresh"

// Controls returns the scenarios that must run on the same build before a run can be judged. Each applies one step's files to an empty
// state. The judged step comes first, and then the step before it if that is needed.
func Controls(sc scenario.Scenario, run record.Run) []scenario.Scenario {
	at := sc.JudgedStep()
	comparing := slices.ContainsFunc(hcledit.Refs(sc.Symptom.Assertion), func(ref hcledit.Ref) bool { return ref.Root() == afresh })
	switch {
	case sc.Symptom.Kind == scenario.WrongValue && comparing && run.Through():
		return []scenario.Scenario{Afresh(sc, at)}
	case sc.Symptom.Kind != scenario.IgnoredChange || Judge(sc, run).Kind != Affected || sc.Steps[at-1].Outside:
		return nil
	case at == 1 && sc.Steps[0].Action == scenario.Apply && sc.Steps[0].ProviderVersion == "":
		return []scenario.Scenario{Afresh(sc, at)} // The first step is its own control.
	}
	return []scenario.Scenario{Afresh(sc, at), Afresh(sc, at-1)}
}

// Afresh returns the scenario that applies one step's files to an empty state, on the build under test.
func Afresh(sc scenario.Scenario, step int) scenario.Scenario {
	sc = sc.Clone()
	only := sc.Steps[step]
	sc.Steps = []scenario.Step{{Action: scenario.Apply, Files: only.Files, Folders: only.Folders, Links: only.Links, Variants: only.Variants}}
	sc.Symptom = scenario.Symptom{Kind: scenario.PerpetualDiff}
	return sc
}

// ignoredUnlessAlike judges an edit that the plan does not act on. That is no bug if both configurations create the same object, as when
// an argument with its default value is removed or a set is reordered.
func (t trial) ignoredUnlessAlike(e edited) Verdict {
	ignored := t.affected(t.at, e.address, []string{e.path},
		"%s of %s differs between steps %d and %d, and the plan leaves it alone.", e.path, e.address, t.at, t.at+1)
	if len(t.controls) == 0 {
		return ignored
	}
	if slices.ContainsFunc(t.controls, func(control record.Run) bool { return !control.Through() }) {
		return untestable("The edited configuration cannot be created from nothing, so it is not known whether the edit changes %s.", e.path)
	}
	before := t.run.Steps[t.at-1]
	if len(t.controls) > 1 {
		before = t.controls[1].Steps[0]
	}
	was, is := storedAt(before, e), storedAt(t.controls[0].Steps[0], e)
	if was != is {
		return ignored
	}
	return Verdict{Kind: NotAffected, NoChange: true, Reason: "The edit changes nothing: created from nothing, both configurations give " +
		e.path + " the same value, " + prose.Clip(cmp.Or(is, "none"), 80) + "."}
}

// storedAt returns an edited argument's values in a step's state as text. An empty value counts as none.
func storedAt(step record.Step, e edited) string {
	state, _ := step.ReadState()
	var values []string
	var collect func(node any, path []string)
	collect = func(node any, path []string) {
		list, isList := node.([]any)
		object, _ := node.(map[string]any)
		switch {
		case len(path) == 0:
			if text, _ := json.Marshal(node); !slices.Contains([]string{"null", `""`, "[]", "{}"}, string(text)) {
				values = append(values, string(text))
			}
		case isList:
			for _, element := range list {
				collect(element, path)
			}
		default:
			collect(object[path[0]], path[1:])
		}
	}
	for _, instance := range state.Instances(e.address) {
		var attributes any
		_ = record.DecodeJSON(instance.Attributes, &attributes) // ReadState has parsed them.
		collect(attributes, strings.Split(e.path, "."))
	}
	return strings.Join(values, ", ")
}
