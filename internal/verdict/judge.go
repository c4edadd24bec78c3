package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Judge says whether a run of sc shows sc's symptom. docs/verdicts.md has the rules.
// controls are the runs of the scenarios that Controls names, where they could be made.
func Judge(sc scenario.Scenario, run record.Run, controls ...record.Run) Verdict {
	v := trial{sc: sc, run: run, controls: controls}.judge()
	v.Evidence, v.Server = run.Standing(), run.Server
	v.Assumed = v.Kind != Untestable && slices.ContainsFunc(run.Rules(), func(r record.Rule) bool { return r.Assumed })
	if v.Assumed {
		v.Reason += " This assumes the reported response."
	}
	return v
}

// trial holds a run and its scenario while the run is judged.
type trial struct {
	sc       scenario.Scenario
	run      record.Run
	controls []record.Run
	// at is the index of the step that is judged.
	at int
	// want is the symptom, with its attributes as this version names them.
	want scenario.Symptom
}

func (t trial) judge() Verdict {
	if t.run.Stopped != "" {
		return untestable("%s", prose.Sentence(t.run.Stopped))
	}
	if gaps := t.run.Gaps(); len(gaps) > 0 {
		return untestable("%s could not answer %s %s: %s", cmp.Or(t.run.Server, "The simulator"), gaps[0].Method, clip(gaps[0].URL),
			prose.FullStop(gaps[0].Gap))
	}
	if len(t.run.Steps) == 0 || len(t.run.Steps) > len(t.sc.Steps) {
		return untestable("The record has %d steps, and the scenario %d.", len(t.run.Steps), len(t.sc.Steps))
	}
	t.at = t.sc.JudgedStep()
	if !slices.ContainsFunc(t.sc.Steps[:t.at+1], func(s scenario.Step) bool { return s.ProviderVersion == "" }) {
		return untestable("Every step up to the symptom's is pinned, so none ran on the build under test.")
	}
	t.want = t.ported()

	var v Verdict
	switch t.want.Kind {
	case scenario.Error, scenario.Crash, scenario.InconsistentResult:
		v = t.failure()
	case scenario.WrongValue:
		v = t.value()
	case scenario.PerpetualDiff:
		v = t.plan(trial.lastingDiff)
	case scenario.ForcedReplacement:
		v = t.plan(trial.forcedReplacement)
	case scenario.IgnoredChange:
		v = t.plan(trial.ignoredChange)
	case scenario.UnexpectedUpdate:
		v = t.plan(trial.unexpectedUpdate)
	default:
		return untestable("The symptom's kind is %q, which this release does not know.", t.want.Kind)
	}
	if v.Kind == Affected && t.run.Evidence == record.Simulated {
		return t.underSimulation(v)
	}
	if v.Kind == NotAffected && t.vacuous() {
		return untestable("The run has no %s, so it could not have shown the symptom.", t.want.ResourceType())
	}
	return v
}

// vacuous reports whether the run lacks the symptom's resource, and so proves nothing. A symptom in a plan needs an object in the state.
// For a failure, it is enough that the configuration declares the resource.
func (t trial) vacuous() bool {
	if !strings.Contains(t.want.Address, ".") || t.want.Kind == scenario.WrongValue {
		return false
	}
	for _, step := range t.run.Steps {
		state, _ := step.ReadState()
		if slices.ContainsFunc(state.Resources, func(r record.Resource) bool { return t.concerns(r.Type) && len(r.Instances) > 0 }) {
			return false
		}
		if t.want.Kind.IsFailure() {
			if config, err := hcledit.ParseFiles(step.Files); err != nil || len(config.OfType(t.want.ResourceType())) > 0 {
				return false
			}
		}
	}
	return true
}

// ported returns the symptom in the names of the variant that ran.
func (t trial) ported() scenario.Symptom {
	step := t.sc.Steps[t.at]
	release := step.Version(t.run.Provider.Version)
	if version.Major(release) < 0 {
		release = scenario.Newest
	}
	return t.sc.Symptom.Renamed(step.VariantFor(release).Renames)
}

// underSimulation turns an affected verdict into an untestable one if the simulator itself may have caused the symptom.
func (t trial) underSimulation(v Verdict) Verdict {
	unspecific := false
	switch t.want.Kind {
	case scenario.Crash:
		// A simulator that was asked nothing has caused nothing.
		unspecific = AnyCrash(t.want.Signature) && slices.ContainsFunc(t.run.Steps, func(step record.Step) bool {
			return slices.ContainsFunc(step.Traffic, func(e record.Exchange) bool { return !e.Plumbing() })
		})
	case scenario.Error, scenario.WrongValue:
	case scenario.InconsistentResult, scenario.ForcedReplacement, scenario.PerpetualDiff, scenario.IgnoredChange, scenario.UnexpectedUpdate:
		// After an upgrade, the older version's empty plan under the same rules is the control. That is checked below.
		unspecific = len(t.want.Attributes) == 0 && (t.sc.UpgradeFrom() == "" || !t.want.Kind.ComparesSteps())
	}
	if unspecific {
		return untestable("%s The report names nothing to match this with, and a simulator can cause the same.", v.Reason)
	}
	for i, step := range t.run.Steps[:v.Seen.Step-1] {
		// An unexpected update after an edit also shows in that edit's own second plan. This is the symptom, and not earlier drift.
		if i > 0 && i == t.at-1 && t.want.Kind == scenario.UnexpectedUpdate && maps.Equal(step.Files, t.run.Steps[t.at].Files) {
			continue
		}
		replan, _ := step.Command(record.PhaseReplan)
		changes, _ := replan.Changes()
		for _, c := range changes {
			// Drift counts if it is in the symptom's resource type, or if it is more than an update in place of another resource.
			if !c.Data && (t.concerns(c.Type) || c.Action != record.Update) {
				return untestable("Step %d already drifts under simulation (%s), so what follows proves nothing.", i+1, describe(c))
			}
		}
	}
	return v
}

// concerns reports whether the symptom can be on a resource of that type.
func (t trial) concerns(resourceType string) bool {
	return t.want.Address == "" || t.want.ResourceType() == resourceType
}

// names reports whether a full path from the engine matches one of the symptom's attributes. The attribute "name" matches the path
// sku.name, but the attribute "sku.name" does not match the path name.
func (t trial) names(path string) bool {
	return slices.ContainsFunc(t.want.Attributes, func(attribute string) bool {
		return strings.HasPrefix(attribute, path+".") || strings.Contains("."+path+".", "."+attribute+".")
	})
}

// command returns the judged step's command of a phase if it succeeded. Otherwise it returns an untestable verdict that says why.
func (t trial) command(phase record.Phase) (record.Command, *Verdict) {
	if t.at < len(t.run.Steps) {
		if c, ran := t.run.Steps[t.at].Command(phase); ran && !c.Failed {
			return c, nil
		}
	}
	v := t.unrelated()
	return record.Command{}, &v
}

// unrelated explains a run that ended before its symptom could show.
func (t trial) unrelated() Verdict {
	if last, c, failed := t.run.Failure(); failed {
		return untestable("Step %d failed for another reason: %s", last+1, Explain(c))
	}
	return untestable("Step %d has no record of the command that would show the symptom.", t.at+1)
}

// clean returns the verdict for steps that ran without the symptom. It mentions a perpetual diff if the last plan shows one.
func (t trial) clean(reason string) Verdict {
	v := Verdict{Kind: NotAffected, Reason: reason}
	replan, _ := t.run.Steps[t.at].Command(record.PhaseReplan)
	changes, _ := replan.Changes()
	if i := slices.IndexFunc(changes, func(c record.Change) bool { return !c.Data && t.concerns(c.Type) }); i >= 0 {
		v.Instead = scenario.PerpetualDiff
		v.Reason += " The next plan is not empty, though: " + describe(changes[i]) + "."
	}
	return v
}

func (t trial) affected(step int, address string, attributes []string, format string, args ...any) Verdict {
	seen := t.sc.Symptom
	seen.Step, seen.Attributes = step+1, attributes
	if address != "" {
		seen.Address = scenario.BlockAddress(address)
	}
	return Verdict{Kind: Affected, Reason: fmt.Sprintf(format, args...), Seen: seen}
}

func untestable(format string, args ...any) Verdict {
	return Verdict{Kind: Untestable, Reason: fmt.Sprintf(format, args...)}
}

// unreadable is the verdict where a record or a scenario cannot be read.
func unreadable(err error) Verdict { return untestable("%s", prose.Sentence(err.Error())) }
