package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Survey is what all probes of one resource type showed.
type Survey struct {
	// Tried counts the probes that ran.
	Tried    int       `json:"tried"`
	Findings []Finding `json:"findings"`
	// Differences are the probes for which the versions send something different.
	Differences []Difference `json:"differences"`
	// Unprobed lists the arguments for which no configuration could be made to run.
	Unprobed []string `json:"unprobed"`
	// Skipped lists the arguments that the budget did not reach.
	Skipped []string `json:"skipped,omitempty"`
}

// Finding is a fault that a probe shows.
type Finding struct {
	Argument string `json:"argument"`
	Probe    string `json:"probe"`
	// Sentence tells the fault in plain words.
	Sentence string            `json:"sentence"`
	Symptom  scenario.Symptom  `json:"symptom"`
	Scenario scenario.Scenario `json:"scenario"`
	Versions verdict.Strip     `json:"versions"`
}

// Difference is a field that one version sends otherwise than the one before it.
type Difference struct {
	Argument string `json:"argument"`
	Probe    string `json:"probe"`
	Before   string `json:"before"`
	After    string `json:"after"`
	// Arguments are all those whose probes show it. Argument is the first.
	Arguments []string `json:"arguments"`
	// Request is the method and target, and Change says how the later version's differs.
	Request string `json:"request"`
	Change  string `json:"change"`
}

// runsPerArgument is the budget of a survey on one version.
const runsPerArgument = 20

// surveyor is one call of Resource.
type surveyor struct {
	*prober
	// named is set where the caller asked for one argument.
	named   bool
	changes changes

	mu     sync.Mutex
	result Survey
}

// Resource probes a resource type on the bench's versions: every argument, or with a path only that one.
// The configurations are worked out on the newest version, which accepts most.
func Resource(ctx context.Context, b *lab.Bench, resourceType, path string) (Survey, error) {
	return Within(ctx, b, resourceType, path, 0)
}

// Within is Resource with a budget of about that many runs, or none for 0. What has changed between two versions is probed first.
func Within(ctx context.Context, b *lab.Bench, resourceType, path string, runs int) (Survey, error) {
	s, err := newSurveyor(ctx, b, resourceType)
	if err != nil {
		return Survey{}, err
	}
	s.named = path != ""
	arguments := slices.DeleteFunc(slices.Clone(s.arguments), func(a argument) bool { return s.named && !within(a.path, path) })
	if len(arguments) == 0 {
		return Survey{}, lab.BadInput("%s has no argument %q on %s: give a dotted path with no indexes", resourceType, path, s.release)
	}
	s.until += cmp.Or(runs, runsPerArgument*(len(arguments)+1)*len(b.Selected()))
	// The first configuration that runs is where the arguments start from.
	base, err := s.base(ctx, s.starts(nil), nil)
	if err == nil {
		tasks := s.tasks(base, arguments)
		// A small budget that is shared among several arguments would take none of them far.
		workers := min(len(tasks), 1+max(0, s.until-b.Spent())/(2*runsPerArgument))
		var next atomic.Int64
		err = lab.InParallel(ctx, workers, func(ctx context.Context, _ int) (err error) {
			for i := next.Add(1) - 1; i < int64(len(tasks)) && err == nil; i = next.Add(1) - 1 {
				err = tasks[i](ctx)
			}
			return err
		})
	}
	s.result.sort()
	return s.result, err
}

func newSurveyor(ctx context.Context, b *lab.Bench, resourceType string) (*surveyor, error) {
	if err := b.ChooseVersions(ctx, false); err != nil {
		return nil, err
	}
	s := &surveyor{result: Survey{Findings: []Finding{}, Differences: []Difference{}, Unprobed: []string{}}}
	var earlier *prober
	for _, release := range b.Selected() {
		schema, err := b.Schema(ctx, b.Report.Provider, release)
		if err != nil {
			return nil, err
		}
		if earlier, s.prober = s.prober, nil; schema.ResourceSchemas[resourceType] != nil {
			s.prober = newProber(ctx, b, resourceType+".example", release, schema, 0)
		}
	}
	if s.prober == nil {
		return nil, lab.BadInput("%s %s has no resource type %q", b.Report.Provider, b.Selected()[len(b.Selected())-1], resourceType)
	}
	if earlier != nil {
		s.changes = s.changesSince(ctx, earlier)
		s.tests = slices.Concat(s.changes.tests, s.tests)
	}
	return s, nil
}

const (
	// maxNewTests bounds the new acceptance tests whose configurations are created as they stand.
	maxNewTests = 3
	// maxGlances bounds the changed arguments that get the quickest probes before any gets all.
	maxGlances = 4
)

// tasks returns the survey's work, the likeliest to show a difference first.
func (s *surveyor) tasks(base *setup, arguments []argument) (tasks []func(context.Context) error) {
	var later []func(context.Context) error
	whole := func(shapes ...shape) func(context.Context) error {
		return func(ctx context.Context) error { return s.try(ctx, base, setting{}, shapes) }
	}
	s.changes.rank(arguments)
	if !s.named {
		for _, a := range arguments[:min(len(arguments), maxGlances)] {
			if s.changes.weight[a.path] > 0 {
				tasks = append(tasks, func(ctx context.Context) error { return s.glance(ctx, a) })
			}
		}
		for _, test := range s.changes.tests[:min(len(s.changes.tests), maxNewTests)] {
			tasks = append(tasks, func(ctx context.Context) error {
				base, err := s.base(ctx, []*hcledit.Node{test}, nil)
				return cmp.Or(err, s.try(ctx, base, setting{}, []shape{create}))
			})
		}
		tasks, later = append(tasks, whole(reimport)), append(later, whole(upgrade, vanish, destroy))
	}
	for _, a := range arguments {
		if task := func(ctx context.Context) error { return s.one(ctx, a) }; s.changes.weight[a.path] > 0 {
			tasks = append(tasks, task)
		} else {
			later = append(later, task)
		}
	}
	return append(tasks, later...)
}

// base returns a setup with the settings that runs through, or nil.
func (s *surveyor) base(ctx context.Context, starts []*hcledit.Node, settings []setting) (*setup, error) {
	setups, err := s.settle(ctx, starts, settings, scenario.Symptom{Kind: scenario.WrongValue})
	if len(setups) == 0 || !setups[len(setups)-1].Run.Through() {
		return nil, err
	}
	return &setups[len(setups)-1], err
}

func (s *surveyor) try(ctx context.Context, base *setup, on setting, shapes []shape) error {
	if base == nil {
		return nil
	}
	return s.explore(ctx, *base, on, shapes, func(t trial) error { return s.compare(ctx, t) })
}

// glance removes an argument. That needs no second value, and shows a creation too, in one run on each version.
func (s *surveyor) glance(ctx context.Context, a argument) error {
	on := setting{argument: a}
	base, err := s.base(ctx, s.starts([]setting{on}), []setting{on})
	return cmp.Or(err, s.try(ctx, base, on, []shape{remove}))
}

func (s *surveyor) one(ctx context.Context, a argument) error {
	on := setting{argument: a}
	base, err := s.base(ctx, s.starts([]setting{on}), []setting{on})
	if base == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.spent() {
			s.result.Skipped = append(s.result.Skipped, a.path)
		} else {
			s.result.Unprobed = append(s.result.Unprobed, a.path)
		}
		return err
	}
	shapes := []shape{create, update, remove, empty, reorder}
	switch {
	case s.named || s.changes.weight[a.path] > 0:
		on.values, shapes = s.changes.values[a.path], []shape{create, update, remove, omit, empty, neighbour, add, reorder, unknown}
	// Every edit of such an argument is a new creation, and the arguments of a block have their own turn.
	case a.forcesNew():
		shapes = shapes[:1]
	case a.Block != nil:
		shapes = []shape{remove, add, reorder, neighbour}
	}
	return s.try(ctx, base, on, shapes)
}

// sort puts the results in an order that does not depend on which run ended first, and keeps the first of those that say the same.
func (s *Survey) sort() {
	key := func(f Finding) string {
		return fmt.Sprint(f.Argument, f.Symptom.Kind, f.Symptom.Signature, f.Versions.Measured(verdict.Affected))
	}
	slices.SortFunc(s.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), len(a.Scenario.Steps)-len(b.Scenario.Steps), -cmp.Compare(a.Probe, b.Probe),
			cmp.Compare(a.Scenario.Hash(), b.Scenario.Hash()))
	})
	s.Findings = slices.CompactFunc(s.Findings, func(a, b Finding) bool { return key(a) == key(b) })
	slices.SortFunc(s.Differences, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(a.After+a.Request+a.Change, b.After+b.Request+b.Change), cmp.Compare(a.Argument+a.Probe, b.Argument+b.Probe))
	})
	merged := s.Differences[:0]
	for _, d := range s.Differences {
		if n := len(merged) - 1; n < 0 || merged[n].After+merged[n].Request+merged[n].Change != d.After+d.Request+d.Change {
			merged = append(merged, d)
		}
		if last := &merged[len(merged)-1]; !slices.Contains(last.Arguments, d.Argument) {
			last.Arguments = append(last.Arguments, d.Argument)
		}
	}
	s.Differences = merged
	slices.Sort(s.Unprobed)
	slices.Sort(s.Skipped)
}
