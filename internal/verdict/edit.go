package verdict

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// edited is an argument or nested block that differs between two steps.
type edited struct {
	address, path string
	// values are the argument's expressions after the edit, one for each time that it stands.
	values []string
	// ignored marks one that the resource's lifecycle tells the engine to ignore.
	ignored bool
}

// edit compares the symptom's managed resources in the judged step with the step before.
func (t trial) edit() ([]edited, error) {
	before, err := hcledit.ParseFiles(t.run.Steps[t.at-1].Files)
	if err != nil {
		return nil, err
	}
	after, err := hcledit.ParseFiles(t.run.Steps[t.at].Files)
	if err != nil {
		return nil, err
	}
	var edits []edited
	for _, now := range after.Body {
		was := before.Find(now.Address())
		if now.Name != "resource" || !t.concerns(now.Type()) || was == nil {
			continue
		}
		current := after.Settings(now)
		for _, path := range hcledit.Differences(before.Settings(was), current) {
			edits = append(edits, edited{address: now.Address(), path: path, values: current[path], ignored: ignores(now, path)})
		}
	}
	return edits, nil
}

func ignores(block *hcledit.Node, path string) bool {
	expr := block.Child("lifecycle").Get("ignore_changes")
	elements, _ := hcledit.Elements(expr)
	return expr == "all" || slices.ContainsFunc(elements, func(e string) bool {
		return scenario.Overlap(strings.Trim(index.ReplaceAllString(e, ""), `"`), path)
	})
}

func (t trial) ignoredChange(changes []record.Change, edit []edited) Verdict {
	edit = slices.DeleteFunc(edit, func(e edited) bool { return len(t.named([]string{e.path})) == 0 })
	if len(edit) == 0 {
		return untestable("No argument of a managed resource that the report names differs between steps %d and %d.", t.at, t.at+1)
	}
	state, _ := t.run.Steps[t.at-1].ReadState()
	for _, e := range edit {
		i := slices.IndexFunc(changes, func(c record.Change) bool { return scenario.BlockAddress(c.Address) == e.address })
		switch {
		case e.ignored:
			return untestable("The configuration's own ignore_changes covers %s.", e.path)
		case len(state.Instances(e.address)) == 0:
			return untestable("Step %d left no %s in the state.", t.at, e.address)
		case i < 0 && !holds(state, e):
			return t.affected(t.at, e.address, []string{e.path}, "%s of %s differs between steps %d and %d, and the plan leaves it alone.", e.path, e.address, t.at, t.at+1)
		}
	}
	for _, c := range changes {
		if slices.ContainsFunc(slices.Concat(c.Paths, c.Unknown), func(p string) bool {
			return slices.ContainsFunc(edit, func(e edited) bool { return scenario.Overlap(e.path, p) })
		}) {
			return Verdict{Kind: NotAffected, Reason: "The edit is noticed: " + describe(c) + "."}
		}
	}
	if len(changes) > 0 {
		return untestable("The plan is not empty, but does not concern the edit: %s.", describe(changes[0]))
	}
	return untestable("The edit sets %s to the value that it already has.", edit[0].path)
}

// holds reports whether the state already has a top-level argument's new value,
// as when an edit spells out a default. An empty plan is then right.
func holds(state record.State, e edited) bool {
	if len(e.values) != 1 {
		return false
	}
	want, constant := hcledit.Value(e.values[0])
	have, err := hcledit.FromJSON(state.Instances(e.address)[0].Attributes)
	if !constant || err != nil {
		return false
	}
	for name := range strings.SplitSeq(e.path, ".") {
		if !have.IsNull() && have.Type().IsTupleType() && have.LengthInt() == 1 {
			have = have.Index(cty.Zero)
		}
		if have.IsNull() || !have.Type().IsObjectType() || !have.Type().HasAttribute(name) {
			return false
		}
		have = have.GetAttr(name)
	}
	want, err = convert.Convert(want, have.Type())
	return err == nil && want.RawEquals(have)
}
