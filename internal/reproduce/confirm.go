package reproduce

import (
	"context"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/reduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// confirm reduces a scenario that shows its symptom, and measures it across versions.
func (j *job) confirm(ctx context.Context, a trial, res *Result) error {
	full, ported := bake(a.ported, a.version)
	full.Symptom = sharpen(full.Symptom, a.judged.Verdict.Seen, j.facts.Named)
	s := &shrinking{job: j, anchor: a, until: time.Now().Add(reductionTime), keep: map[string]verdict.Verdict{}}

	// Unrelated blocks break old builds, so they go before any other version is asked.
	blocks, err := s.reduce(ctx, full, (*reduce.Reduction).Blocks)
	if err != nil {
		return err
	}
	focused := blocks.Scenario()
	if err := s.findGood(ctx, focused); err != nil {
		return err
	}
	for again := false; ; again = true {
		sc, cuts := focused, blocks.Assumptions()
		// With no good build to compare with, any argument may be what makes a value wrong and not right.
		if full.Symptom.Kind != scenario.WrongValue || len(s.keep) > 0 {
			all, err := s.reduce(ctx, focused, (*reduce.Reduction).All)
			if err != nil {
				return err
			}
			sc, cuts = all.Scenario(), slices.Concat(cuts, all.Assumptions())
			res.Minimal = !all.Exhausted()
		} else {
			cuts = append(cuts, scenario.Assumption{Stage: scenario.Reduced, Text: "No good build is known, so the resource keeps all of its arguments."})
		}
		sc, variants, err := j.withVariants(ctx, sc, a.version, strictly)
		if err != nil {
			return err
		}
		res.Scenario, res.Assumptions = &sc, distinct(slices.Concat(a.assumptions, ported, cuts, variants))
		if effective(sc, a.version).Hash() != effective(full, a.version).Hash() {
			res.Unreduced = &full
		}
		if err := j.measure(ctx, sc, a.version, res); err != nil {
			return err
		}
		if again {
			break
		}
		if moved, err := s.movedBoundary(ctx, focused, res.Versions); err != nil {
			return err
		} else if !moved {
			break
		}
	}
	j.conclude(res, a)
	return nil
}

// sharpen adds to a symptom what its first sighting showed, so that reduction cannot switch to another bug.
func sharpen(s, seen scenario.Symptom, named []string) scenario.Symptom {
	s.Address = seen.Address
	switch s.Kind {
	case scenario.Crash:
		s.Signature = seen.Signature
	case scenario.Error, scenario.InconsistentResult, scenario.WrongValue:
	default:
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

func distinct(notes []scenario.Assumption) []scenario.Assumption {
	var once []scenario.Assumption
	for _, note := range notes {
		if !slices.Contains(once, note) {
			once = append(once, note)
		}
	}
	return once
}
