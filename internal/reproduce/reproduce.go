// Package reproduce is the one loop that takes a case further: draft, run, reduce, and measure across versions.
// It knows no database, and assigns no outcome: package conclude does that.
package reproduce

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Advance brings a case's verdicts up to date. A case with no candidate gets one from the drafters, which is
// reduced once it shows its symptom. Any other is measured as it stands, and keeps its verdicts on other versions.
func Advance(ctx context.Context, c conclude.Case, drafters []draft.Drafter, b *lab.Bench) (conclude.Case, error) {
	j := &job{Case: c, Bench: b}
	var err error
	if c.Candidate == nil {
		err = j.draft(ctx, drafters)
	} else {
		err = j.measureAsItStands(ctx)
	}
	j.explain()
	j.Releases, j.Withdrawn, j.Listed = version.Sorted(slices.Concat(c.Releases, b.Known())), b.Withdrawn(), len(b.Listed()) > 0
	return j.Case, err
}

// job is one call of Advance.
type job struct {
	conclude.Case
	Bench *lab.Bench
}

func (j *job) draft(ctx context.Context, drafters []draft.Drafter) error {
	var best *draft.Attempt
	// A compile costs minutes, so the reporter's own configuration is first tried on the nearest builds that exist.
	err := j.Bench.Thriftily(ctx, func() (shown bool, err error) {
		best, err = j.search(ctx, drafters[:1])
		return best != nil && best.Shown(), err
	})
	if err == nil && (best == nil || !best.Shown()) {
		best, err = j.search(ctx, drafters)
	}
	if best == nil || err != nil {
		return err
	}
	if !best.Shown() {
		// Another version may still show it.
		if best, err = j.measureUnshown(ctx, *best); err != nil || !best.Shown() {
			return err
		}
	}
	return j.reduceAndMeasure(ctx, *best)
}

// search asks each drafter in turn until one shows the symptom. Failing that, it returns the first drafter's most telling attempt.
func (j *job) search(ctx context.Context, drafters []draft.Drafter) (*draft.Attempt, error) {
	j.Bench.Say(lab.Drafting, "Drafting from the report")
	j.Verdicts, j.Search = nil, conclude.Search{}
	var attempts []draft.Attempt
	for _, drafter := range drafters {
		found, err := drafter.Draft(ctx, j.Bench, attempts)
		if err != nil {
			return nil, err
		}
		j.note(found)
		if attempts = append(attempts, found.Attempts...); len(found.Attempts) > 0 && found.Attempts[0].Shown() {
			return &found.Attempts[0], nil
		}
	}
	if len(attempts) == 0 {
		return nil, nil
	}
	// A model hands in only what shows the symptom, and that waits for a maintainer's word. So does an assumed answer.
	if last := attempts[len(attempts)-1]; last.Origin.By == scenario.ByModel || last.Caveats.Text(scenario.AssumedAlone) != "" {
		return &last, nil
	}
	// A candidate that runs tells more than one that does not.
	return &attempts[max(0, slices.IndexFunc(attempts, func(a draft.Attempt) bool {
		return a.Run.Through() ||
			a.Origin.By == scenario.ByReporter
	}))], nil
}
