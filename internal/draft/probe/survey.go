package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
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
	named bool

	mu     sync.Mutex
	result Survey
}

// Resource probes a resource type on the bench's versions: every argument, or with a path only that one.
// The configurations are worked out on the newest version, which accepts most.
func Resource(ctx context.Context, b *lab.Bench, resourceType, path string) (Survey, error) {
	if err := b.ChooseVersions(ctx, false); err != nil {
		return Survey{}, err
	}
	release := b.Selected()[len(b.Selected())-1]
	schema, err := b.Schema(ctx, b.Report.Provider, release)
	if err != nil {
		return Survey{}, err
	}
	if schema.ResourceSchemas[resourceType] == nil {
		return Survey{}, lab.BadInput("%s %s has no resource type %q", b.Report.Provider, release, resourceType)
	}
	s := &surveyor{named: path != "", result: Survey{Findings: []Finding{}, Differences: []Difference{}, Unprobed: []string{}}}
	s.prober = newProber(ctx, b, resourceType+".example", release, schema.ResourceSchemas[resourceType].Block, 0)
	arguments := slices.DeleteFunc(slices.Clone(s.arguments), func(a argument) bool { return s.named && !within(a.path, path) })
	if len(arguments) == 0 {
		return Survey{}, lab.BadInput("%s has no argument %q on %s: give a dotted path with no indexes", resourceType, path, release)
	}
	s.until += runsPerArgument * (len(arguments) + 1) * len(b.Selected())
	if err = s.whole(ctx); err == nil {
		err = lab.InParallel(ctx, len(arguments), func(ctx context.Context, i int) error { return s.one(ctx, arguments[i]) })
	}
	s.result.sort()
	return s.result, err
}

// whole finds the configuration that the arguments start from, and runs the probes that concern no argument.
func (s *surveyor) whole(ctx context.Context) error {
	setups, err := s.settle(ctx, nil, scenario.Symptom{Kind: scenario.WrongValue})
	if err != nil || s.named || len(setups) == 0 || !setups[len(setups)-1].Run.Through() {
		return err
	}
	return s.explore(ctx, setups[len(setups)-1], setting{}, []shape{reimport, upgrade, vanish, destroy}, func(t trial) error {
		return s.compare(ctx, t)
	})
}

func (s *surveyor) one(ctx context.Context, a argument) error {
	setups, err := s.settle(ctx, []setting{{argument: a}}, scenario.Symptom{Kind: scenario.WrongValue})
	if err != nil {
		return err
	}
	if len(setups) == 0 || !setups[len(setups)-1].Run.Through() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.result.Unprobed = append(s.result.Unprobed, a.path)
		return nil
	}
	shapes := []shape{create, update, remove, add, empty, reorder, neighbour}
	switch {
	case s.named:
	// Every edit of such an argument is a new creation, and the arguments of a block have their own turn.
	case strings.Contains(a.doc, "forces a new"):
		shapes = shapes[:1]
	case a.Block != nil:
		shapes = []shape{remove, add, reorder, neighbour}
	default:
		shapes = []shape{create, update, remove, empty, reorder}
	}
	return s.explore(ctx, setups[len(setups)-1], setting{argument: a}, shapes, func(t trial) error { return s.compare(ctx, t) })
}

// compare repeats a trial on the other versions, and keeps what it shows on each and how they differ.
func (s *surveyor) compare(ctx context.Context, t trial) error {
	var trials []trial
	for _, release := range s.Selected() {
		other := t
		ported, err := s.Port(ctx, t.sc, s.release, release, lab.Strictly)
		if err == nil && release != t.sc.UpgradeFrom() {
			other.sc, _ = lab.Flatten(ported, release)
			other.release = release
			other.Judged, err = s.Judge(ctx, other.sc, release, 1)
			trials = append(trials, other)
		}
		if err != nil {
			return err
		}
	}
	for i, one := range trials {
		findings, err := s.observe(ctx, one)
		for j := 0; j < len(findings) && err == nil; j++ {
			err = s.weigh(ctx, findings[j])
		}
		if err == nil && i > 0 {
			err = s.compareSent(ctx, trials[i-1], one)
		}
		if err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result.Tried++
	return nil
}

// weigh keeps a finding that is the provider's fault on its face, or that another version does not have.
func (s *surveyor) weigh(ctx context.Context, f finding) error {
	sc, _, err := s.WithVariants(ctx, f.sc, f.release, lab.Strictly)
	if err != nil {
		return err
	}
	var strip verdict.Strip
	for _, release := range s.Selected() {
		judged, err := s.Judge(ctx, sc, release, 1)
		if err != nil {
			return err
		}
		strip = append(strip, verdict.Cell{Version: release, Verdict: judged.Verdict, Measured: true})
	}
	differs := strip.Shown() && slices.ContainsFunc(strip, func(c verdict.Cell) bool {
		return c.Kind == verdict.NotAffected && c.Version != sc.UpgradeFrom()
	})
	// Whoever names an argument wants to know that it cannot be taken away again, though a computed one often cannot.
	stays := s.named && f.symptom().Kind == scenario.IgnoredChange && f.Run.Evidence == record.Simulated
	if !differs && !stays && !s.isFault(f) {
		return nil
	}
	found := Finding{Argument: cmp.Or(cmp.Or(f.symptom().Attributes...), f.path), Probe: string(f.shape), Sentence: f.sentence,
		Symptom: sc.Symptom, Scenario: sc, Versions: strip}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result.Findings = append(s.result.Findings, found)
	return nil
}

// compareSent keeps the fields of the resource's own requests in which two versions differ.
func (s *surveyor) compareSent(ctx context.Context, before, after trial) error {
	if !before.Run.Through() || !after.Run.Through() || len(s.sentChanges(before.Run, after.Run)) == 0 {
		return nil
	}
	// What differs between two runs of one version is chance or the clock.
	again, err := s.Judge(ctx, after.sc, after.release, 2)
	if err != nil || !again.Run.Through() {
		return err
	}
	unsteady := s.sentChanges(after.Run, again.Run)
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, change := range s.sentChanges(before.Run, after.Run) {
		if _, chance := unsteady[key]; !chance {
			s.result.Differences = append(s.result.Differences, Difference{
				Argument: after.path, Probe: string(after.shape), Before: before.release, After: after.release, Request: key[0], Change: change,
			})
		}
	}
	return nil
}

// sentChanges says how the last step of the second run writes the resource otherwise, by request and field.
func (s *surveyor) sentChanges(before, after record.Run) map[[2]string]string {
	last := len(after.Steps) - 1
	state, _ := after.Steps[0].ReadState()
	id := ""
	if instances := state.Instances(s.address); len(instances) == 1 {
		id = strings.ToLower(gjson.GetBytes(instances[0].Attributes, "id").String())
	}
	changes := map[[2]string]string{}
	for _, d := range record.SentDiff(before.Steps[last], after.Steps[last]) {
		sent := d.Either()
		// Where the id is a path, the writes to other objects are those of the resource's parents.
		if strings.HasPrefix(id, "/") && !strings.Contains(strings.ToLower(sent.URL), id) {
			continue
		}
		request := sent.Method + " " + sent.Target()
		if d.Before == nil {
			changes[[2]string{request}] = "sends this request, which the earlier version does not"
		} else if d.After == nil {
			changes[[2]string{request}] = "no longer sends this request"
		}
		for _, field := range d.Fields {
			changes[[2]string{request, field.Path}] = field.String()
		}
	}
	return changes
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
	s.Differences = slices.CompactFunc(s.Differences, func(a, b Difference) bool {
		return a.After+a.Request+a.Change == b.After+b.Request+b.Change
	})
	slices.Sort(s.Unprobed)
}
