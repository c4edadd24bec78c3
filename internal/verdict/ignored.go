package verdict

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// ignoredChange judges a plan that should notice an edit.
func (t trial) ignoredChange(changes []record.Change, edit []edited) Verdict {
	if t.sc.Steps[t.at-1].Outside {
		return t.ignoredDrift(changes)
	}
	edit = slices.DeleteFunc(edit, func(e edited) bool { return len(t.named([]string{e.path})) == 0 })
	if len(edit) == 0 {
		return untestable("No argument of a managed resource that the report names differs between steps %d and %d.", t.at, t.at+1)
	}
	state, _ := t.run.Steps[t.at-1].ReadState()
	var harmless *Verdict
	for _, e := range edit {
		i := slices.IndexFunc(changes, func(c record.Change) bool { return scenario.BlockAddress(c.Address) == e.address })
		switch {
		case e.ignored:
			return untestable("The configuration's own ignore_changes covers %s.", e.path)
		case len(state.Instances(e.address)) == 0:
			return untestable("Step %d left no %s in the state.", t.at, e.address)
		case i < 0:
			differs, err := t.differs(e, state)
			if err != nil {
				return untestable("%s of %s is written otherwise in step %d, and only the engine can tell whether its value differs.",
					e.path, e.address, t.at+1)
			}
			if !differs {
				continue
			}
			v := t.ignoredUnlessAlike(e)
			if !v.NoChange {
				return v
			}
			harmless = &v
		}
	}
	for _, c := range changes {
		if slices.ContainsFunc(slices.Concat(c.Paths, c.Unknown), func(p string) bool {
			return slices.ContainsFunc(edit, func(e edited) bool { return scenario.Overlap(e.path, p) })
		}) {
			return Verdict{Kind: NotAffected, Reason: "The edit is noticed: " + describe(c) + "."}
		}
	}
	if harmless != nil {
		return *harmless
	}
	if len(changes) > 0 {
		return untestable("The plan is not empty, but does not concern the edit: %s.", describe(changes[0]))
	}
	return untestable("The edit sets %s to the value that it already has.", edit[0].path)
}

// ignoredDrift judges a plan that should notice a change made outside Terraform. That change must have reached the cloud or the disk.
func (t trial) ignoredDrift(changes []record.Change) Verdict {
	if len(changes) > 0 {
		return Verdict{Kind: NotAffected, Reason: "The change outside Terraform is noticed: " + describe(changes[0]) + "."}
	}
	outside := t.run.Steps[t.at-1]
	planned := func(phase record.Phase) []record.Change {
		c, _ := outside.Command(phase)
		all, _ := c.Changes()
		return slices.DeleteFunc(all, func(c record.Change) bool { return c.Data || !t.concerns(c.Type) })
	}
	made := planned(record.PhasePlan)
	reached := slices.ContainsFunc(outside.Traffic, record.Exchange.Writes) ||
		t.at > 1 && !reflect.DeepEqual(outside.Disk, t.run.Steps[t.at-2].Disk)
	if t.at < 2 || len(made) == 0 || !reached || len(planned(record.PhaseReplan)) > 0 ||
		!maps.Equal(t.run.Steps[t.at-2].Files, t.run.Steps[t.at].Files) {
		return untestable("Step %d does not change the object itself between two steps with the same files.", t.at)
	}
	return t.affected(t.at, made[0].Address, t.sc.Symptom.Attributes, "Step %d changes %s outside Terraform, and the next plan is empty.",
		t.at, made[0].Address)
}

// differs reports whether an edit asks for a value other than the one in the state. It does not if it spells out a default, refers to an
// equal value, or adds or removes an empty one. An empty plan is then correct.
func (t trial) differs(e edited, state record.State) (bool, error) {
	if len(e.after) == 0 && len(e.before) == 1 {
		was, constant := hcledit.Value(e.before[0])
		return !constant || !empty(was), nil
	}
	if len(e.after) != 1 || e.after[0] == "" { // blocks, or an argument of repeated ones
		return true, nil
	}
	scope, err := Scope(t.run, t.at-1)
	if err != nil {
		return false, err
	}
	want, err := hcledit.Evaluate(e.after[0], scope.Variables)
	if err != nil {
		return false, err
	}
	have, found := stored(state.Instances(e.address)[0], e.path)
	return !found || !hcledit.SameContent(want, have) && (!empty(want) || !empty(have)), nil
}

func empty(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || v.CanIterateElements() && v.LengthInt() == 0
}

// stored returns an object's value at a path that leads through no repeated block.
func stored(instance record.Instance, path string) (cty.Value, bool) {
	v, err := hcledit.FromJSON(instance.Attributes)
	if err != nil {
		return cty.NilVal, false
	}
	for name := range strings.SplitSeq(path, ".") {
		if !v.IsNull() && v.Type().IsTupleType() && v.LengthInt() == 1 {
			v = v.Index(cty.Zero)
		}
		if v.IsNull() || !v.Type().IsObjectType() || !v.Type().HasAttribute(name) {
			return cty.NilVal, false
		}
		v = v.GetAttr(name)
	}
	return v, true
}
