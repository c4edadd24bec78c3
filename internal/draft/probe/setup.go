package probe

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxStarts bounds the configurations from which one argument is tried, and maxOthers the second values that are tried for it.
const maxStarts, maxOthers = 3, 4

// setup is a configuration that was created from nothing, with that run.
type setup struct {
	draft.Attempt
	file *hcledit.Node
}

// setting is an argument with the values to try first. With none, one is taken from an example or made up.
type setting struct {
	argument
	values []string
	// needless is set where the report says that the argument should not be required.
	needless bool
}

// starts returns the configurations on which to lay the settings, the likeliest to work first.
func (p *prober) starts(settings []setting) []*hcledit.Node {
	lacking := func(file *hcledit.Node) (n int) {
		for i, s := range settings {
			if p.subject(file).Follow(s.path) == nil {
				n += len(settings) - i
			}
		}
		return n
	}
	resourceType, label, _ := strings.Cut(p.address, ".")
	bare := &hcledit.Node{Body: []*hcledit.Node{repair.Bare(resourceType, label)}}
	p.mu.Lock()
	all := slices.DeleteFunc(slices.Concat([]*hcledit.Node{p.own, p.working}, p.docs, p.tests), func(file *hcledit.Node) bool {
		return file == nil
	})
	p.mu.Unlock()
	slices.SortStableFunc(all, func(a, b *hcledit.Node) int { return lacking(a) - lacking(b) })
	return append(all[:min(len(all), maxStarts-1)], bare)
}

// lay gives a configuration the settings. Where it knows no value it leaves a hole, which repair fills.
func (p *prober) lay(start *hcledit.Node, settings []setting) *hcledit.Node {
	file := start.Clone()
	for _, s := range settings {
		present := p.subject(file).Follow(s.path) != nil
		switch known := p.knownValues(s.argument); {
		case len(s.values) > 0:
			p.subject(file).Put(s.path, s.values[0])
		case present:
		case s.Block != nil:
			p.subject(file).Put(s.path, "")
		case len(known) > 0:
			p.subject(file).Put(s.path, known[0])
		default:
			p.subject(file).Put(s.path, "var."+s.name())
		}
	}
	return file
}

// settle finds a configuration that has the settings and runs through. It returns each one that it tried, the last the best.
// symptom is what repair must not mend away.
func (p *prober) settle(ctx context.Context, starts []*hcledit.Node, settings []setting, symptom scenario.Symptom) ([]setup, error) {
	symptom.Address, symptom.Attributes = p.address, nil
	for _, s := range settings {
		symptom.Attributes = append(symptom.Attributes, s.path)
	}
	var tried []setup
	for _, start := range starts {
		if p.spent() {
			break
		}
		sketch := draft.Sketch{}
		sketch.Scenario = scenario.Scenario{Format: scenario.Format, Provider: p.Report.Provider, Symptom: symptom}
		sketch.Scenario.Steps = []scenario.Step{{Action: scenario.Apply, Files: hcledit.WithConfig(nil, p.lay(start, settings))}}
		a, err := draft.Try(ctx, p.Bench, sketch, p.release, p.release)
		if err != nil {
			return nil, err
		}
		a.Scenario, _ = lab.Flatten(a.Ported, p.release)
		file, err := hcledit.ParseFiles(a.Scenario.Steps[0].Files)
		if err != nil || p.subject(file) == nil {
			continue
		}
		if tried = append(tried, setup{a, file}); a.Shown() {
			break
		} else if a.Run.Through() {
			p.mu.Lock()
			p.working = cmp.Or(p.working, file)
			p.mu.Unlock()
			break
		}
	}
	return tried, nil
}

// with returns the setup's scenario with one apply for each of the configurations.
func (s setup) with(files ...*hcledit.Node) scenario.Scenario {
	sc := s.Scenario.Clone()
	first := sc.Steps[0]
	sc.Steps = nil
	for _, file := range files {
		step := first.Clone()
		step.Files = hcledit.WithConfig(first.Files, file)
		sc.Steps = append(sc.Steps, step)
	}
	return sc
}

// change is a second value for an argument: the configurations before and after it.
type change struct{ before, after *hcledit.Node }

// otherValue finds a second value with which the resource can be created. For a block, that is one of an argument inside it.
// seen hears of each creation, since one that fails may be the bug. The result has no configurations if no value would do.
func (p *prober) otherValue(ctx context.Context, base setup, s setting, seen func(trial) error) (change, error) {
	for _, place := range p.subject(base.file).Inside() {
		inner, _ := p.argument(place.Path)
		if s.Block != nil && inner.Attribute != nil && within(place.Path, s.path) && place.Node.Name != "name" {
			s = setting{argument: inner}
		}
	}
	node := p.subject(base.file).Follow(s.path)
	if node == nil || node.IsBlock() {
		return change{}, nil
	}
	before := base.file.Clone()
	queue := slices.Concat(s.values, []string{withTwin(before, node.Expr)}, p.knownValues(s.argument),
		[]string{hcledit.Vary(node.Expr), oneLess(node.Expr)})
	done := []string{"", node.Expr, fit(node.Expr, s.argument)}
	for tries := 0; len(queue) > 0 && tries < maxOthers && !p.spent(); queue = queue[1:] {
		if slices.Contains(done, queue[0]) {
			continue
		}
		tries, done = tries+1, append(done, queue[0])
		after := p.setTo(before, s.path, queue[0])
		t, err := p.run(ctx, base, trial{shape: create, path: s.path, value: queue[0], sc: base.with(after)})
		if err == nil {
			err = seen(t)
		}
		if err != nil || t.Run.Through() {
			return change{before, after}, err
		}
		// A refusal may list the values that would do.
		for _, fault := range draft.Faults(t.sc, t.Run) {
			for _, choice := range fault.Choices() {
				queue = slices.Insert(queue, 1, fit(hcledit.Quote(choice), s.argument))
			}
		}
	}
	return change{}, nil
}
