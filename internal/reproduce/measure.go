package reproduce

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func (j *job) measureAsItStands(ctx context.Context) error {
	c := *j.Candidate
	j.Search.Obstacle = ""
	if err := c.Scenario.Validate(); err != nil {
		return lab.BadInput("%w", err)
	}
	if err := j.Bench.ChooseVersions(ctx, false); err != nil {
		return err
	}
	pinned, err := j.Bench.PinHelpers(ctx, c.Scenario)
	if err != nil {
		return err
	}
	if pinned.Hash() != c.Scenario.Hash() {
		c.Scenario, j.Verdicts = pinned, nil
	}
	earlier := j.Verdicts
	j.Candidate = &c
	j.Verdicts, j.Runs, err = j.Bench.Measure(ctx, c.Scenario, "", counting(j.Case))
	j.Verdicts = earlier.With(j.Verdicts...)
	return err
}

// measure makes a drafted candidate the case's, with the variants that the selected versions need, and measures it.
// from is the attempt that it came of, whose own version need not be among those asked for.
func (j *job) measure(ctx context.Context, c scenario.Candidate, writtenFor string, how lab.Porting, from draft.Attempt) error {
	sc, notes, err := j.Bench.WithVariants(ctx, c.Scenario, writtenFor, how)
	if err != nil {
		return err
	}
	c.Scenario = sc
	c.Assume(notes...)
	j.Candidate, j.Search.Aside = &c, nil
	known := j.With(c)
	known.ShownBefore = from.Shown()
	j.Verdicts, j.Runs, err = j.Bench.Measure(ctx, sc, from.Version, counting(known))
	if _, asked := j.Verdicts.Cell(from.Version); !asked {
		j.Search.Aside = &verdict.Cell{Version: from.Version, Verdict: from.Verdict, Measured: len(from.Run.Steps) > 0}
	}
	return err
}

// counting concludes from a case and the sandbox's verdicts so far.
func counting(c conclude.Case) lab.Counting {
	return func(cells verdict.Strip) verdict.Strip {
		soFar := c
		soFar.Verdicts, soFar.Live, soFar.Listed = c.Verdicts.With(cells...), nil, true
		return conclude.Conclude(soFar).Versions
	}
}

// measureUnshown measures an attempt that has not shown its symptom, and returns it as it ran on a version that does, if any.
func (j *job) measureUnshown(ctx context.Context, a draft.Attempt) (*draft.Attempt, error) {
	var notes []scenario.Assumption
	a.Scenario, notes = lab.FlattenPinned(a.Scenario, a.Ported)
	a.Assume(notes...)
	if err := j.measure(ctx, a.Candidate, a.WrittenFor, lab.Unreduced, a); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(j.Runs, func(r verdict.Judged) bool { return r.Verdict.Kind == verdict.Affected }); i >= 0 {
		a.Ported, a.Version, a.Judged = j.Candidate.Scenario, j.Runs[i].Run.Provider.Version, j.Runs[i]
	}
	return &a, nil
}

// Port gives a case's scenario variants for the bench's versions too, since a new major may have renamed its arguments.
// A scenario that changes is another scenario, and has no verdicts yet.
func Port(ctx context.Context, c conclude.Case, b *lab.Bench) (conclude.Case, error) {
	if err := b.ChooseVersions(ctx, false); err != nil {
		return c, err
	}
	ported, writtenFor := *c.Candidate, c.Verdicts.Measured(verdict.Affected)[0]
	base, _ := lab.Flatten(ported.Scenario, writtenFor)
	sc, notes, err := b.WithVariants(ctx, base, writtenFor, lab.Strictly)
	if err != nil || sc.Hash() == ported.Scenario.Hash() {
		return c, err
	}
	ported.Scenario = sc
	ported.Assume(notes...)
	c.Candidate, c.Verdicts = &ported, nil
	return c, nil
}
