package work

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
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
		in.Releases = append(in.Releases, r.Version)
		if r.PublishedAt != nil {
			in.Published[r.Version] = *r.PublishedAt
		}
	}
	return in, nil
}

// Refresh derives and stores the bug's standing, and returns the bug as it now is.
func Refresh(ctx context.Context, tx *store.Tx, bugID int64) (store.Bug, error) {
	bug, err := tx.LockBug(ctx, bugID)
	if err == nil {
		bug, err = derive(ctx, tx, bug)
	}
	if err != nil {
		return store.Bug{}, fmt.Errorf("deriving the status of bug %d: %w", bugID, err)
	}
	return bug, nil
}

func derive(ctx context.Context, tx *store.Tx, bug store.Bug) (store.Bug, error) {
	in, err := Known(ctx, tx.Queries, bug)
	if err != nil {
		return bug, err
	}
	interest, err := tx.InterestInBug(ctx, bug.ID)
	if err != nil {
		return bug, err
	}
	if in.Strip = bug.Measured; bug.Revision > 0 {
		live, err := tx.LiveVerdicts(ctx, bug.ID)
		if err != nil {
			return bug, err
		}
		in.Strip = bisect.Infer(in.Releases, withLive(bug.Measured, live))
		if len(live) > 0 {
			bug.Outcome, bug.Reason = liveOutcome(bug, in.Strip)
		}
	}
	summary := fix.Derive(in)
	if summary.Status != bug.FixStatus && summary.Status != fix.Unknown {
		if err := tx.AddEvent(ctx, store.AddEventParams{BugID: bug.ID, Kind: workflow.EventStatus, Value: string(summary.Status), Text: summary.Sentence}); err != nil {
			return bug, err
		}
	}
	row := store.SetBugDerivedParams{
		ID: bug.ID, Outcome: bug.Outcome, Reason: bug.Reason, Strip: append(verdict.Strip{}, in.Strip...), FixStatus: summary.Status,
		FixedIn: summary.Boundaries.FixedIn, FixedExactly: summary.FixedExactly, ClaimedIn: summary.Claimed,
		Queue: queueOf(bug, summary, interest.Open),
	}
	row.Rank, row.RankReasons = rankOf(bug, summary, in, interest.Reactions)
	for _, cell := range in.Strip {
		if cell.Kind == verdict.Affected {
			row.Affected = append(row.Affected, cell.Version)
		}
	}
	return tx.SetBugDerived(ctx, row)
}

// withLive puts a live verdict in the place of the sandbox's: the real cloud is
// the better witness. A record that could not be judged displaces nothing.
func withLive(measured verdict.Strip, live []store.LiveVerdictsRow) verdict.Strip {
	attempts := map[string][]verdict.Verdict{}
	for _, row := range live {
		attempts[row.Version] = append(attempts[row.Version], row.Verdict)
	}
	strip := slices.Clone(measured)
	for release, verdicts := range attempts {
		cell := verdict.Merge(release, verdicts)
		at := slices.IndexFunc(strip, func(c verdict.Cell) bool { return c.Version == release })
		if at < 0 {
			strip = append(strip, cell)
		} else if cell.Kind != verdict.Untestable || cell.Flaky || !strip[at].Measured {
			strip[at] = cell
		}
	}
	return strip.Sorted()
}

// liveOutcome lets live records settle what the sandbox could not, or got wrong.
func liveOutcome(bug store.Bug, strip verdict.Strip) (verdict.Outcome, string) {
	affected := strip.Measured(verdict.Affected)
	reported, _ := strip.Cell(bug.ReportedVersion)
	switch {
	case len(affected) > 0 && bug.Outcome != verdict.Reproduced:
		return verdict.Reproduced, "Reproduced on a real account, on " + strings.Join(affected, ", ") + "."
	case len(affected) > 0:
	case reported.Measured && reported.Evidence == record.Live && reported.Kind == verdict.NotAffected:
		return verdict.NotReproduced, "The reported version, " + reported.Version + ", ran clean on a real account."
	case bug.Outcome == verdict.Reproduced:
		return verdict.Inconclusive, "The live records do not bear out the runs that showed the bug."
	}
	return bug.Outcome, bug.Reason
}
