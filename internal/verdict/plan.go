package verdict

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// plan judges a symptom that shows in a plan, by the rule for its kind.
func (t trial) plan(rule func(trial, []record.Change, []edited) Verdict) Verdict {
	phase := record.PhasePlan
	if t.want.Kind == scenario.PerpetualDiff && t.sc.Steps[t.at].Action == scenario.Apply {
		phase = record.PhaseReplan
	}
	c, missing := t.command(phase)
	if missing != nil {
		return *missing
	}
	changes, err := c.Changes()
	if err != nil {
		return unreadable(err)
	}
	ofData := strings.HasPrefix(t.want.Address, "data.")
	if ofData && t.want.Kind == scenario.PerpetualDiff {
		state, _ := t.run.Steps[t.at].ReadState()
		rereads, _ := c.Rereads(state)
		changes = append(changes, rereads...)
	}
	all := changes
	changes = slices.DeleteFunc(slices.Clone(all), func(c record.Change) bool { return c.Data != ofData || !t.concerns(c.Type) })

	if t.want.Kind == scenario.PerpetualDiff && phase == record.PhaseReplan {
		return t.perpetualDiff(changes)
	}
	if t.at == 0 {
		return untestable("A %s needs a step before the one that plans.", t.want.Kind)
	}
	edit, err := t.edit()
	if err != nil {
		return unreadable(err)
	}
	v := rule(t, changes, edit)
	if v.Kind != Affected || t.want.Kind == scenario.ForcedReplacement || t.want.Kind == scenario.IgnoredChange {
		return v
	}
	if input := t.editedInput(v.Seen, all); input != "" {
		return untestable("%s changed before the plan, so a difference may be expected. %s", input, v.Reason)
	}
	return v
}

// lastingDiff judges a perpetual diff in a step that only plans.
func (t trial) lastingDiff(changes []record.Change, edit []edited) Verdict {
	if len(edit) > 0 {
		return untestable("The configuration changed before the plan, so a difference is to be expected.")
	}
	return t.perpetualDiff(changes)
}

// named returns those of the paths that the symptom names, or all of them if it names no attribute.
func (t trial) named(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return len(t.want.Attributes) > 0 && !t.names(p) })
}

// touched returns the symptom's attributes among those that a change sets. An attribute that only becomes unknown is a side effect, so it
// counts only if nothing else changes or the report names it.
func (t trial) touched(c record.Change) []string {
	if c.Action == record.Replace && len(c.Forcing) > 0 {
		return t.named(slices.Concat(c.Forcing, t.ifNamed(c.Paths)))
	}
	if len(c.Paths) == 0 {
		return t.named(c.Unknown)
	}
	return t.named(slices.Concat(c.Paths, t.ifNamed(c.Unknown)))
}

func (t trial) ifNamed(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !t.names(p) })
}

func (t trial) perpetualDiff(changes []record.Change) Verdict {
	for _, c := range changes {
		paths := t.touched(c)
		if len(paths) == 0 && len(t.want.Attributes) > 0 {
			continue
		}
		if c.Action == record.Create || c.Action == record.Delete {
			paths = t.sc.Symptom.Attributes // every attribute changes, and none is the cause
		}
		return t.affected(t.at, c.Address, paths, "Right after a successful apply, %s.%s", describe(c), t.restless(c.Address))
	}
	return t.instead(changes, scenario.PerpetualDiff, "After the apply, the plan leaves the resource alone.")
}

func (t trial) forcedReplacement(changes []record.Change, edit []edited) Verdict {
	for _, c := range changes {
		if c.Action != record.Replace {
			continue
		}
		if c.Requested {
			return untestable("%s is replaced because the state or the configuration asks for it.", c.Address)
		}
		if paths := t.named(c.Forcing); len(paths) > 0 || len(t.want.Attributes) == 0 {
			return t.affected(t.at, c.Address, paths, "In step %d, %s.", t.at+1, describe(c))
		}
		if len(c.Forcing) == 0 {
			return untestable("The plan replaces %s, and does not say because of what.", c.Address)
		}
	}
	return t.insteadAfter(edit, changes)
}

func (t trial) unexpectedUpdate(changes []record.Change, edit []edited) Verdict {
	for _, c := range changes {
		paths := slices.DeleteFunc(t.touched(c), func(path string) bool {
			return slices.ContainsFunc(edit, func(e edited) bool { return scenario.Overlap(e.path, path) })
		})
		if c.Action == record.Update && (len(paths) > 0 || (len(t.want.Attributes) == 0 && len(edit) == 0)) {
			return t.affected(t.at, c.Address, paths, "With no such change in the configuration, %s.", describe(c))
		}
	}
	if slices.ContainsFunc(edit, func(e edited) bool { return t.want.Names(e.path) }) {
		return untestable("The configuration itself changes %s, so an update is to be expected.", list(t.want.Attributes))
	}
	return t.insteadAfter(edit, changes)
}

// insteadAfter is like instead, but does not report an update as another symptom if an edit asked for it.
func (t trial) insteadAfter(edit []edited, changes []record.Change) Verdict {
	v := t.instead(changes, scenario.UnexpectedUpdate, "The plan leaves the resource alone.")
	if len(edit) > 0 && v.Instead == scenario.UnexpectedUpdate {
		v.Instead = ""
	}
	return v
}

// instead returns the verdict for a plan without the symptom. If the plan has another change, the verdict names it, and an update in place
// is reported as the kind given in update. For an empty plan, quiet is the reason.
func (t trial) instead(changes []record.Change, update scenario.Kind, quiet string) Verdict {
	if len(changes) == 0 {
		return Verdict{Kind: NotAffected, Reason: quiet}
	}
	gravest := changes[max(0, slices.IndexFunc(changes, func(c record.Change) bool { return c.Action != record.Update }))]
	v := Verdict{Kind: NotAffected, Instead: update, Reason: "Instead, " + describe(gravest) + "."}
	switch {
	case update == scenario.PerpetualDiff:
	case gravest.Action == record.Replace:
		v.Instead = scenario.ForcedReplacement
	case gravest.Action != record.Update:
		return untestable("The plan starts from no such resource: %s.", describe(gravest))
	}
	return v
}
