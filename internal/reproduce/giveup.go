package reproduce

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// giveUp measures the likeliest scenario although it has not shown its symptom. Another version still may.
func (j *job) giveUp(ctx context.Context, a trial, res *Result) error {
	sc := a.sc.Clone()
	var notes []scenario.Assumption
	for i, step := range a.ported.Steps {
		if variant := step.VariantFor(step.Version(a.version)); step.ProviderVersion != "" {
			sc.Steps[i].Files, notes = variant.Files, noteRenames(notes, string(step.ProviderVersion), variant.Renames)
		}
	}
	sc, variants, err := j.withVariants(ctx, sc, a.dialect, unreduced)
	if err != nil {
		return err
	}
	res.Scenario, res.Assumptions = &sc, distinct(slices.Concat(a.assumptions, notes, variants))
	if err := j.measure(ctx, sc, a.version, res); err != nil {
		return err
	}
	if i := slices.IndexFunc(res.Runs, func(r Judged) bool { return r.Verdict.Kind == verdict.Affected }); i >= 0 && !a.invented {
		a.ported, a.version, a.judged = sc, res.Runs[i].Run.Provider.Version, res.Runs[i]
		a.assumptions = slices.Concat(a.assumptions, notes)
		return j.confirm(ctx, a, res)
	}
	if a.invented {
		withhold(res, verdict.Affected, a.judged.Verdict.Reason)
	}
	j.conclude(res, a)
	return nil
}
