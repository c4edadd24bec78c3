package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// shape is one way of exercising an argument.
type shape string

// The shapes.
const (
	create    shape = "create"
	omit      shape = "omit"
	add       shape = "add"
	update    shape = "change"
	empty     shape = "empty"
	remove    shape = "remove"
	reorder   shape = "reorder"
	neighbour shape = "neighbour"
	reimport  shape = "import"
	upgrade   shape = "upgrade"
	vanish    shape = "delete_outside"
	destroy   shape = "destroy"
	drift     shape = "change_outside"
	lookUp    shape = "data_source"
	unknown   shape = "unknown"
)

// phrases tells each shape as the subject of a sentence, given an argument.
var phrases = map[shape]string{
	create: "creating it with `%s`", omit: "creating it without `%s`",
	add: "adding `%s`", update: "updating `%s`", empty: "emptying `%s`", remove: "removing `%s`",
	reorder: "reordering `%s`", neighbour: "updating another argument while `%s` is set", reimport: "importing it with `%s` set",
	upgrade: "upgrading the provider with `%s` set", vanish: "deleting it outside Terraform with `%s` set",
	destroy: "destroying it with `%s` set", drift: "changing `%s` outside Terraform", lookUp: "reading `%s` through the data source",
	unknown: "giving `%s` a value that is known only after apply",
}

// wholePhrases replaces those for a probe of the resource as a whole.
var wholePhrases = map[shape]string{
	create: "creating it from an example", neighbour: "updating a tag or a description", lookUp: "reading it through the data source",
}

// needsArgument reports whether the shape makes no sense for the resource as a whole.
func (s shape) needsArgument() bool {
	return slices.Contains([]shape{create, omit, add, update, empty, remove, reorder, drift, unknown}, s)
}

// trial is one probe with its run.
type trial struct {
	shape shape
	// path is the argument, and value what the probe gave it last, if anything.
	path, value string
	sc          scenario.Scenario
	base        setup
	release     string
	verdict.Judged
}

func (t trial) String() string {
	if t.path == "" {
		return cmp.Or(wholePhrases[t.shape], strings.TrimSuffix(phrases[t.shape], " with `%s` set"))
	}
	return fmt.Sprintf(phrases[t.shape], t.path)
}

// paths returns the trial's argument as a symptom's attributes.
func (t trial) paths() []string { return strings.Fields(t.path) }

// run makes a probe's run. Every step applies, so that one run can be judged for every symptom.
func (p *prober) run(ctx context.Context, base setup, t trial) (trial, error) {
	t.base, t.release, t.sc.Symptom = base, p.release, scenario.Symptom{Kind: scenario.WrongValue, Address: p.address}
	p.Say(lab.Trying, "Probing on %s: %s", p.release, t)
	var err error
	if t.Judged, err = p.Judge(ctx, t.sc, p.release, 1); lab.Unusable(err) {
		err = nil // The version to upgrade from has no build.
	}
	return t, err
}

// explore tries the shapes on the first setting, in their order, while the other settings stay as they are. seen hears of each trial.
func (p *prober) explore(ctx context.Context, base setup, s setting, shapes []shape, seen func(trial) error) error {
	var second *change
	for _, shape := range shapes {
		if second == nil && (shape == update || shape == create || shape == drift) {
			found, err := p.otherValue(ctx, base, s, seen)
			if second = &found; err != nil {
				return err
			}
		}
		for _, sc := range p.scenarios(base, s, shape, second) {
			if p.spent() {
				return nil
			}
			t, err := p.run(ctx, base, trial{shape: shape, path: s.path, sc: sc})
			if err == nil {
				p.note(t.String())
				err = seen(t)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// scenarios returns the steps of a shape, or none where it does not apply to the argument.
func (p *prober) scenarios(base setup, s setting, shape shape, second *change) []scenario.Scenario {
	file := base.file
	edit := func(applies bool, before, after *hcledit.Node) []scenario.Scenario {
		if !applies || before.String() == after.String() {
			return nil
		}
		return []scenario.Scenario{base.with(before, after)}
	}
	switch shape {
	case create:
		return []scenario.Scenario{base.with(file)}
	case omit:
		if !s.Required() || s.needless {
			return []scenario.Scenario{base.with(p.without(file, s.path))}
		}
	case drift:
		if second.after != nil {
			sc := base.with(second.before, second.after, second.before)
			sc.Steps[1].Outside, sc.Steps[2].Action = true, scenario.Plan
			return []scenario.Scenario{sc}
		}
	case lookUp:
		if read := p.withDataSource(file); read != nil {
			return []scenario.Scenario{base.with(read)}
		}
	case unknown:
		if late := p.knownLate(file, s.path); late != nil {
			return []scenario.Scenario{base.with(late)}
		}
	case add:
		return edit(!s.Required(), p.without(file, s.path), file)
	case remove:
		all := edit(!s.Required(), file, p.without(file, s.path))
		// One of a switch's two values is its default, whose removal changes nothing.
		if second != nil && second.after != nil && s.valueType() == cty.Bool {
			all = append(all, edit(!s.Required(), second.after, p.without(second.after, s.path))...)
		}
		return all
	case update:
		if second.after == nil {
			return nil
		}
		// A switch often goes wrong in one direction only, and a number on its way to zero.
		back := s.valueType() == cty.Bool || p.isZero(second.before, s.path)
		return slices.Concat(edit(true, second.before, second.after), edit(back, second.after, second.before))
	case empty:
		if s.Block != nil {
			return edit(true, file, p.hollowed(file, s.path))
		}
		nothing := cmp.Or(fit("[]", s.argument), fit("{}", s.argument), fit(`""`, s.argument))
		return edit(nothing != "" && !s.Required(), file, p.setTo(file, s.path, cmp.Or(nothing, "null")))
	case reorder:
		return edit(true, file, p.reversed(file, s.path))
	case neighbour:
		return edit(true, file, p.neighbourChanged(file, s.path))
	case reimport, upgrade, vanish, destroy:
		return p.lifecycle(base, shape)
	}
	return nil
}

// lifecycle returns the steps of the shapes that leave the configuration as it is.
func (p *prober) lifecycle(base setup, shape shape) []scenario.Scenario {
	sc := base.with(base.file, base.file, base.file)
	middle := &sc.Steps[1]
	sc.Steps[2].Action = scenario.Plan
	older := slices.DeleteFunc(slices.Clone(p.Built()), func(v string) bool { return !version.Less(v, p.release) })
	switch {
	case shape == reimport:
		middle.Action, middle.Imports = scenario.Import, []scenario.ImportTarget{{Address: p.address, ID: "${" + p.address + ".id}"}}
	case shape == vanish && base.Run.Server == "" && verdict.CloudObject(base.Run.Steps[0], p.address) != "":
		middle.Action, middle.Cloud = scenario.Cloud, &scenario.CloudChange{Address: p.address, Delete: true}
	case shape == vanish:
		middle.Action, middle.Outside = scenario.Destroy, true
	case shape == destroy:
		middle.Action, sc.Steps = scenario.Destroy, sc.Steps[:2]
	case shape == upgrade && len(older) > 0:
		middle.ProviderVersion, sc.Steps = scenario.Pin(version.Newest(older)), sc.Steps[1:]
		if slices.Contains(older, p.Report.UpgradeFrom) {
			sc.Steps[0].ProviderVersion = scenario.Pin(p.Report.UpgradeFrom)
		}
	default:
		return nil
	}
	return []scenario.Scenario{sc}
}
