package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// plan judges the symptoms that show in a plan.
func (t trial) plan() Verdict {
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
		return untestable("%s", prose.Sentence(err.Error()))
	}
	ofData := strings.HasPrefix(t.want.Address, "data.")
	if ofData && t.want.Kind == scenario.PerpetualDiff {
		state, _ := t.run.Steps[t.at].ReadState()
		rereads, _ := c.Rereads(state)
		changes = append(changes, rereads...)
	}
	changes = slices.DeleteFunc(changes, func(c record.Change) bool { return c.Data != ofData || !t.concerns(c.Type) })

	if t.want.Kind == scenario.PerpetualDiff && phase == record.PhaseReplan {
		return t.perpetualDiff(changes)
	}
	if t.at == 0 {
		return untestable("A %s needs a step before the one that plans.", t.want.Kind)
	}
	edit, err := t.edit()
	if err != nil {
		return untestable("%s", prose.Sentence(err.Error()))
	}
	switch t.want.Kind {
	case scenario.ForcedReplacement:
		return t.forcedReplacement(changes)
	case scenario.IgnoredChange:
		return t.ignoredChange(changes, edit)
	case scenario.UnexpectedUpdate:
		return t.unexpectedUpdate(changes, edit)
	default:
		if len(edit) > 0 {
			return untestable("The configuration changed before the plan, so a difference is to be expected.")
		}
		return t.perpetualDiff(changes)
	}
}

// named returns the paths that the symptom names: all of them if it names none.
func (t trial) named(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return len(t.want.Attributes) > 0 && !t.want.Names(p) })
}

// touched returns the named attributes that a change sets. Those that merely
// become unknown follow from others, and count where nothing else changes or the report names them.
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
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !t.want.Names(p) })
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
		return t.affected(t.at, c.Address, paths, "Right after a successful apply, %s.", describe(c))
	}
	return t.instead(changes, scenario.PerpetualDiff, "After the apply, the plan leaves the resource alone.")
}

func (t trial) forcedReplacement(changes []record.Change) Verdict {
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
	}
	v := t.instead(changes, scenario.UnexpectedUpdate, "The plan leaves the resource alone.")
	if edit, _ := t.edit(); len(edit) > 0 && v.Instead == scenario.UnexpectedUpdate {
		v.Instead = "" // an edit is meant to update
	}
	return v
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
	v := t.instead(changes, scenario.UnexpectedUpdate, "The plan leaves the resource alone.")
	if len(edit) > 0 && v.Instead == scenario.UnexpectedUpdate {
		v.Instead = ""
	}
	return v
}

// instead is the verdict on a plan without the symptom. Any other change is
// named, an update as the given kind.
func (t trial) instead(changes []record.Change, update scenario.Kind, quiet string) Verdict {
	if len(changes) == 0 {
		return Verdict{Kind: NotAffected, Reason: quiet}
	}
	v := Verdict{Kind: NotAffected, Instead: update, Reason: "Instead, " + describe(changes[0]) + "."}
	switch {
	case update == scenario.PerpetualDiff:
	case changes[0].Action == record.Replace:
		v.Instead = scenario.ForcedReplacement
	case changes[0].Action != record.Update:
		return untestable("The plan starts from no such resource: %s.", describe(changes[0]))
	}
	return v
}

func describe(c record.Change) string {
	verb := map[record.Action]string{
		record.Create: "creates", record.Read: "reads", record.Update: "updates", record.Replace: "replaces", record.Delete: "destroys",
	}[c.Action]
	text := fmt.Sprintf("the plan %s %s", verb, c.Address)
	switch {
	case c.Action == record.Replace && len(c.Forcing) > 0:
		return text + " because of " + list(c.Forcing)
	case c.Action == record.Update && len(c.Paths) > 0:
		return text + " in place for " + list(c.Paths)
	case c.Action == record.Read && len(c.Paths) > 0:
		return text + " with a new " + list(c.Paths)
	}
	return text
}

func list(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
