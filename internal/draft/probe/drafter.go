package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// budget is the number of runs that probing may spend on one report.
const budget = 45

// Drafter probes the arguments that a report speaks of. A title, a resource and a version are enough for it.
type Drafter struct{}

// errFound ends the probing at the first finding that counts.
var errFound = errors.New("found")

// search is the probing for one report.
type search struct {
	*prober
	story
	found draft.Found
	// start is the first probe that ran through. It stands for the report if nothing is found.
	start *draft.Attempt
}

// Draft implements draft.Drafter.
func (Drafter) Draft(ctx context.Context, b *lab.Bench, earlier []draft.Attempt) (draft.Found, error) {
	p, err := proberFor(ctx, b, earlier)
	if p == nil || err != nil {
		return draft.Found{}, err
	}
	s := &search{prober: p, story: p.readStory()}
	for i := 0; i < len(s.about) && err == nil; i++ {
		err = s.probe(ctx, i)
	}
	// A pasted failure identifies itself, so it needs no argument.
	if err == nil && s.Symptom.Signature != "" {
		err = s.probeWhole(ctx)
	}
	if err == nil && s.Symptom.Kind == scenario.Crash && !verdict.AnyCrash(s.Symptom.Signature) && !s.ofData {
		err = s.sweep(ctx)
	}
	if errors.Is(err, errFound) {
		return s.found, nil
	}
	if s.start != nil {
		s.found.Attempts, s.found.Tried, s.found.Question = []draft.Attempt{*s.start}, s.tried, s.question()
	}
	return s.found, err
}

// proberFor returns nil where probing cannot help.
func proberFor(ctx context.Context, b *lab.Bench, earlier []draft.Attempt) (*prober, error) {
	r := b.Report
	// The reporter's own complete configuration has run clean, and that is an answer.
	answered := len(earlier) > 0 && earlier[0].Verdict.Kind == verdict.NotAffected && len(earlier[0].Caveats) == 0 &&
		earlier[0].Verdict.Evidence.IsReal()
	unfit := r.Pulumi != nil || r.Symptom.Assertion == scenario.Refused || r.Symptom.Assertion != "" && !r.AssertionIsRead()
	if answered || unfit || provider.Of(r.Provider).Evidence == record.Offline || len(r.Resources) == 0 && r.ReportedVersion == "" {
		return nil, nil
	}
	if err := b.ChooseVersions(ctx, false); err != nil {
		return nil, err
	}
	anchors, err := b.Anchors(ctx)
	if err != nil {
		return nil, err
	}
	schema, err := b.Schema(ctx, r.Provider, anchors[0])
	if err != nil {
		return nil, err
	}
	resourceType := resourceOf(r, schema)
	if resourceType == "" {
		return nil, nil
	}
	p := newProber(ctx, b, resourceType+".example", anchors[0], schema, budget)
	if i := slices.IndexFunc(earlier, func(a draft.Attempt) bool { return a.Run.Through() && a.Version == p.release }); i >= 0 {
		steps := earlier[i].Run.Steps
		p.own = focus(steps[len(steps)-1].Files[scenario.MainFile], p.address)
	} else if len(earlier) == 0 {
		p.own = focus(reported.Config(r), p.address)
	}
	return p, nil
}

// probe tries the story's argument with that index: first with its other arguments set too, and failing that alone.
func (s *search) probe(ctx context.Context, index int) error {
	values, _ := s.values(s.about[index])
	settings := []setting{{argument: s.about[index], values: values, needless: s.needless(s.about[index])}}
	for _, other := range s.about {
		if len(settings) < 3 && !within(other.path, settings[0].path) && !within(settings[0].path, other.path) {
			given, tied := s.values(other)
			settings = append(settings, setting{argument: other, values: given[:tied]})
		}
	}
	// A value that the report only quotes may be anything, so the argument is last tried without it.
	for _, settings := range slices.CompactFunc([][]setting{settings, settings[:1], {{argument: s.about[index]}}}, sameSettings) {
		base, err := s.begin(ctx, settings)
		if err != nil {
			return err
		}
		if base != nil {
			return s.explore(ctx, *base, settings[0], s.shapes(), func(t trial) error { return s.consider(ctx, t) })
		}
	}
	return nil
}

func (s *search) probeWhole(ctx context.Context) error {
	base, err := s.begin(ctx, nil)
	if base == nil {
		return err
	}
	shapes := slices.DeleteFunc(s.shapes(), func(one shape) bool { return one.needsArgument() })
	return s.explore(ctx, *base, setting{}, shapes, func(t trial) error { return s.consider(ctx, t) })
}

func sameSettings(a, b []setting) bool {
	return len(a) == len(b) && len(a[0].values) == len(b[0].values)
}

// begin returns a setup with the settings that runs through, or nil. A creation that fails may be the bug.
func (s *search) begin(ctx context.Context, settings []setting) (*setup, error) {
	symptom := scenario.Symptom{Kind: scenario.WrongValue}
	if reported := s.Symptom; reported.Kind.IsFailure() && reported.Signature != "" {
		symptom = reported
	}
	setups, err := s.settle(ctx, s.starts(settings), settings, symptom)
	for _, base := range setups {
		t := trial{shape: create, sc: base.Scenario, base: base, release: s.release, Judged: base.Judged}
		if len(settings) > 0 {
			t.path, t.value = settings[0].path, cmp.Or(settings[0].values...)
		}
		if base.Run.Through() {
			s.keepStart(t)
			return &base, nil
		}
		if len(base.Caveats.Against(scenario.ProofOfBug)) == 0 {
			if err := s.consider(ctx, t); err != nil {
				return nil, err
			}
		}
	}
	return nil, err
}

func (s *search) keepStart(t trial) {
	if s.start != nil {
		return
	}
	t.sc.Symptom = scenario.Symptom{Kind: scenario.PerpetualDiff, Address: s.address, Attributes: t.paths()}
	if reported := s.Symptom; reported.Kind.IsFailure() {
		t.sc.Symptom.Kind, t.sc.Symptom.Signature = reported.Kind, reported.Signature
	}
	t.Verdict = verdict.Judge(t.sc, t.Run)
	a := finding{trial: t}.attempt()
	a.Caveats.Add(scenario.Unconfirmed, "No probe showed the report's symptom in a way that the simulator or chance could not have caused.")
	s.start = &a
}

// shapes returns the probes that the story could mean, the likeliest first. One that it does not tell of would find another bug.
func (s *search) shapes() []shape {
	var all []shape
	when := func(told bool, shapes ...shape) {
		for _, one := range shapes {
			if told && !slices.Contains(all, one) {
				all = append(all, one)
			}
		}
	}
	kind, failure := s.Symptom.Kind, s.Symptom.Kind.IsFailure()
	if s.ofData {
		return []shape{lookUp}
	}
	when(len(s.Imports) > 0, reimport)
	when(s.Upgrade == report.UpgradeNeeded, upgrade)
	when(s.Steps.Drifted, drift)
	when(s.Steps.Deleted && (failure || kind == scenario.IgnoredChange), vanish)
	when(failure && s.Steps.Destroy, destroy)
	when(s.resets, neighbour)
	when(s.removes, remove, empty)
	when(s.reorders, reorder)
	when(s.changes, update)
	when(true, create, omit)
	when(s.changes || kind == scenario.IgnoredChange || kind == scenario.ForcedReplacement || failure, update, add, neighbour)
	when(slices.ContainsFunc(s.about, s.givesZero), update)
	when(s.Symptom.Signature != "" || kind == scenario.InconsistentResult, unknown)
	when(s.Upgrade != "", upgrade)
	return all
}

// consider ends the search with errFound if a trial shows the report's own symptom. Whatever else it shows is listed.
func (s *search) consider(ctx context.Context, t trial) error {
	findings, err := s.observe(ctx, t)
	if err != nil {
		return err
	}
	for _, f := range findings {
		counts, err := s.counts(ctx, &f)
		if err != nil {
			return err
		}
		if counts {
			s.found.Attempts = []draft.Attempt{f.attempt()}
			return errFound
		}
		if s.isFault(f) && !slices.Contains(s.found.Also, f.sentence) {
			s.found.Also = append(s.found.Also, f.sentence)
		}
	}
	return nil
}

// question asks for the one thing that would help most.
func (s *search) question() string {
	resourceType := scenario.ResourceType(s.address)
	if len(s.about) == 0 {
		return fmt.Sprintf("What is the whole `%s` block that fails? Made-up names are fine.", resourceType)
	}
	path := s.about[0].path
	switch reported := s.Symptom; {
	case reported.Kind.IsFailure() && reported.Signature == "":
		return "What is the full text of the error, as Terraform printed it?"
	case s.ofData:
		return fmt.Sprintf("What is the `%s` block that made the object which the data source reads? Made-up names are fine.", resourceType)
	case s.Steps.Drifted || s.Steps.Deleted:
		return "Which command or setting did you use outside Terraform, exactly?"
	case s.changes || s.removes:
		return fmt.Sprintf("What was your `%s` block before and after the change to `%s`? Made-up names are fine.", resourceType, path)
	}
	return fmt.Sprintf("What does the log of `TF_LOG=DEBUG terraform apply` show that the cloud answers for `%s` of this `%s`?", path,
		resourceType)
}
