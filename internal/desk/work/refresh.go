package work

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Known gathers all that is known of a bug's versions.
func Known(ctx context.Context, q *store.Queries, bug store.Bug) (fix.Input, error) {
	in := fix.Input{Provider: bug.Provider, Reported: bug.ReportedVersion, Strip: bug.Strip, Published: map[string]time.Time{}}
	var err error
	if in.Claims, err = q.ClaimsOfBug(ctx, bug.ID); err != nil {
		return in, fmt.Errorf("loading the claims on bug %d: %w", bug.ID, err)
	}
	if len(in.Claims) == 0 && len(bug.Strip) == 0 && bug.Revision == 0 {
		return in, nil // most of a backfill
	}
	releases, err := q.ReleasesOfProvider(ctx, bug.Provider)
	if err != nil {
		return in, fmt.Errorf("loading the releases of %s: %w", bug.Provider, err)
	}
	for _, r := range releases {
		if in.Releases = append(in.Releases, r.Version); r.Withdrawn {
			in.Withdrawn = append(in.Withdrawn, r.Version)
		}
		if r.PublishedAt != nil {
			in.Published[r.Version] = *r.PublishedAt
		}
	}
	return in, nil
}

// CaseOf gathers all that is stored about a bug.
func CaseOf(ctx context.Context, q *store.Queries, bug store.Bug) (conclude.Case, error) {
	known, err := Known(ctx, q, bug)
	if err != nil {
		return conclude.Case{}, err
	}
	c := conclude.Case{
		Claims: known.Claims, Verdicts: bug.Measured, Search: bug.Search, Releases: known.Releases, Published: known.Published,
		Withdrawn: known.Withdrawn,
	}
	if c.Report, err = q.ReportOfBug(ctx, bug.ID); err != nil && !errors.Is(err, store.ErrNotFound) {
		return c, fmt.Errorf("loading the report of bug %d: %w", bug.ID, err)
	}
	c.Report = c.Report.Asserting(bug.Assertion)
	c.Report.Provider, c.Report.ReportedVersion = bug.Provider, bug.ReportedVersion
	if bug.Revision == 0 {
		return c, nil
	}
	revision, err := q.LoadRevision(ctx, bug.ID, bug.Revision)
	if err != nil {
		return c, err
	}
	c.Candidate = &revision.Candidate
	live, err := q.LiveVerdicts(ctx, bug.ID)
	if err != nil {
		return c, fmt.Errorf("loading the live records of bug %d: %w", bug.ID, err)
	}
	attempts := map[string][]verdict.Verdict{}
	for _, row := range live {
		attempts[row.Version] = append(attempts[row.Version], row.Verdict)
		c.Live = c.Live.With(verdict.Merge(row.Version, attempts[row.Version]))
	}
	return c, nil
}

// Refresh stores what follows from a bug's case: its conclusion, queue and rank. It returns the bug
// as it now is. Every use case that changes a case ends by calling it.
func Refresh(ctx context.Context, tx *store.Tx, bugID int64) (store.Bug, error) {
	bug, err := tx.LockBug(ctx, bugID)
	if err == nil {
		bug, err = refresh(ctx, tx, bug)
	}
	if err != nil {
		return store.Bug{}, fmt.Errorf("deriving the status of bug %d: %w", bugID, err)
	}
	return bug, nil
}

func refresh(ctx context.Context, tx *store.Tx, bug store.Bug) (store.Bug, error) {
	c, err := CaseOf(ctx, tx.Queries, bug)
	if err != nil {
		return bug, err
	}
	interest, err := tx.InterestInBug(ctx, bug.ID)
	if err != nil {
		return bug, err
	}
	end := conclude.Conclude(c)
	if err := noteChanges(ctx, tx, bug, end); err != nil {
		return bug, err
	}
	bug.Outcome = end.Outcome
	row := store.SetBugDerivedParams{
		ID: bug.ID, Outcome: end.Outcome, Reason: clean(end.Reason), Strip: append(verdict.Strip{}, end.Versions...),
		FixStatus: end.Fix.Status, FixedIn: end.Fix.Boundaries.FixedIn, FixedExactly: end.Fix.FixedExactly, ClaimedIn: end.Fix.Claimed,
		Queue: queueOf(bug, end.Fix, interest.Open),
	}
	row.Rank, row.RankReasons = rankOf(bug, end.Fix, c.Known(end.Versions), interest.Reactions)
	for _, cell := range end.Versions {
		if cell.Kind == verdict.Affected {
			row.Affected = append(row.Affected, cell.Version)
		}
	}
	return tx.SetBugDerived(ctx, row)
}

// noteChanges writes a new outcome or fix status into the timeline.
func noteChanges(ctx context.Context, tx *store.Tx, bug store.Bug, end conclude.Conclusion) error {
	if end.Outcome != bug.Outcome && end.Outcome != "" {
		event := store.AddEventParams{BugID: bug.ID, Kind: workflow.EventOutcome, Value: string(end.Outcome), Text: clean(end.Reason)}
		if err := tx.AddEvent(ctx, event); err != nil {
			return err
		}
	}
	if end.Fix.Status == bug.FixStatus || end.Fix.Status == fix.Unknown {
		return nil
	}
	return tx.AddEvent(ctx, store.AddEventParams{BugID: bug.ID, Kind: workflow.EventStatus, Value: string(end.Fix.Status),
		Text: end.Fix.Sentence})
}
