package reproduce

import (
	"context"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// reduceAndMeasure reduces a scenario that shows its symptom, and measures it across versions.
func (j *job) reduceAndMeasure(ctx context.Context, a draft.Attempt) error {
	full, ported := lab.Flatten(a.Ported, a.Version)
	full.Symptom = sharpen(full.Symptom, a.Verdict.Seen, j.Report.Named)
	a.Assume(ported...)
	s := &shrinking{Bench: j.Bench, anchor: a, until: time.Now().Add(reductionTime), keep: map[string]verdict.Verdict{}}

	// Unrelated blocks break old builds, so they go before any other version is asked.
	blocks, err := s.reduce(ctx, full, (*reduce.Reduction).Blocks)
	if err != nil {
		return err
	}
	focused := a.Candidate
	focused.Scenario = blocks.Scenario()
	focused.Assume(blocks.Assumptions()...)
	if err := s.findGood(ctx, focused.Scenario); err != nil {
		return err
	}
	// A second round is for a reduction that has moved a boundary.
	for round := range 2 {
		c, err := s.minimize(ctx, focused)
		if err != nil {
			return err
		}
		if lab.Effective(c.Scenario, a.Version).Hash() != lab.Effective(full, a.Version).Hash() {
			c.Unreduced = &full
		}
		if err := j.measure(ctx, c, a.Version, lab.Strictly, a); err != nil || round > 0 {
			return err
		}
		if moved, err := s.movedBoundary(ctx, focused.Scenario, j.Verdicts); err != nil || !moved {
			return err
		}
	}
	return nil
}

// minimize makes every cut that keeps the symptom.
func (s *shrinking) minimize(ctx context.Context, c scenario.Candidate) (scenario.Candidate, error) {
	// With no good build to compare with, any argument may be what makes a value wrong and not right.
	if c.Scenario.Symptom.Kind == scenario.WrongValue && len(s.keep) == 0 && c.Origin.By != scenario.ByProbe {
		c.Assume(scenario.Reduced.Note("No good build is known, so the resource keeps all of its arguments."))
		return c, nil
	}
	all, err := s.reduce(ctx, c.Scenario, (*reduce.Reduction).All)
	if err != nil {
		return c, err
	}
	c.Scenario, c.Minimal = all.Scenario(), !all.Exhausted()
	c.Assume(all.Assumptions()...)
	return c, nil
}

// sharpen adds to a symptom what its first sighting showed, so that reduction cannot switch to another bug.
func sharpen(s, seen scenario.Symptom, named []string) scenario.Symptom {
	s.Address = seen.Address
	switch s.Kind {
	case scenario.Crash:
		s.Signature = seen.Signature
	case scenario.Error, scenario.InconsistentResult, scenario.WrongValue:
	case scenario.ForcedReplacement, scenario.PerpetualDiff, scenario.IgnoredChange, scenario.UnexpectedUpdate:
		if len(s.Attributes) == 0 {
			s.Attributes = named
		}
		if both := slices.DeleteFunc(slices.Clone(s.Attributes), func(a string) bool { return !seen.Names(a) }); len(both) > 0 {
			s.Attributes = both
		} else {
			s.Attributes = slices.Compact(slices.Sorted(slices.Values(seen.Attributes)))
		}
	}
	return s
}
