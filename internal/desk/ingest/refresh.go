package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// fromThread is the origin of the claims that the thread itself makes.
const fromThread = "thread"

// Refresh reads an issue again after its row, its comments or its other claims
// have changed. It gives the issue a bug, and queues that bug where a fact is new.
func Refresh(ctx context.Context, tx *store.Tx, issueID int64, o Options) (Stored, error) {
	issue, err := tx.LockIssue(ctx, issueID)
	if err != nil {
		return Stored{}, fmt.Errorf("loading issue %d: %w", issueID, err)
	}
	repository, err := tx.RepositoryOf(ctx, issue)
	if err != nil {
		return Stored{}, err
	}
	t, err := tx.Thread(ctx, issue, repository)
	if err != nil {
		return Stored{}, err
	}
	bug, err := bugOf(ctx, tx, issue)
	if err != nil {
		return Stored{}, fmt.Errorf("loading the bug of issue %d: %w", issueID, err)
	}
	if err := eraseWithdrawn(ctx, tx, issue, bug, t); err != nil {
		return Stored{}, fmt.Errorf("erasing what was taken out of issue %d: %w", issueID, err)
	}
	if bug, err = tx.GetBug(ctx, bug.ID); err != nil {
		return Stored{}, err
	}
	stored := Stored{IssueID: issueID, BugID: bug.ID, New: issue.BugID == nil}
	f, claims, err := read(t, bug, cmp.Or(o.Provider, repository.Provider))
	if stored.Unreadable = err != nil; stored.Unreadable {
		return stored, noteUnreadable(ctx, tx, issueID, t, bug, err)
	}
	if err := clearUnreadable(ctx, tx, bug); err != nil {
		return Stored{}, err
	}
	changed, err := saveReading(ctx, tx, issueID, t, f)
	if err != nil {
		return Stored{}, err
	}
	reverted, err := tx.RevertedPulls(ctx, repository.ID)
	if err != nil {
		return Stored{}, err
	}
	claims = slices.DeleteFunc(claims, func(c claim.Claim) bool { return slices.Contains(reverted, int32(c.PullRequest)) })
	if err := tx.SetClaims(ctx, issueID, fromThread, claims); err != nil {
		return Stored{}, err
	}
	changed = changed || cmp.Or(o.Assertion, bug.Assertion) != bug.Assertion || (o.Pinned != nil && !slices.Equal(o.Pinned, bug.Pinned))
	if changed {
		if stored.Queued, err = followFacts(ctx, tx, bug, f, o); err != nil {
			return Stored{}, fmt.Errorf("storing the facts of issue %d: %w", issueID, err)
		}
	}
	queued, err := followClaims(ctx, tx, bug, o)
	stored.Queued = stored.Queued || queued
	return stored, err
}

func bugOf(ctx context.Context, tx *store.Tx, issue store.Issue) (store.Bug, error) {
	if issue.BugID != nil {
		return tx.LockBug(ctx, *issue.BugID)
	}
	bug, err := tx.CreateBug(ctx)
	if err != nil {
		return store.Bug{}, err
	}
	return bug, tx.SetIssueBug(ctx, store.SetIssueBugParams{ID: issue.ID, BugID: &bug.ID})
}

func followFacts(ctx context.Context, tx *store.Tx, bug store.Bug, f report.Report, o Options) (queued bool, err error) {
	row := store.SetBugFactsParams{
		ID: bug.ID, Provider: f.Provider, Symptom: f.Symptom.Kind, Resources: f.Resources, ReportedVersion: f.ReportedVersion,
		ReportedSymptom: f.Symptom, Assertion: cmp.Or(o.Assertion, bug.Assertion), Pinned: bug.Pinned,
	}
	if o.Pinned != nil {
		row.Pinned = o.Pinned
	}
	if bug.Revision > 0 { // Keep the scenario's symptom until a job replaces the scenario.
		row.Provider, row.Symptom = cmp.Or(f.Provider, bug.Provider), bug.Symptom
	}
	if err := tx.SetBugFacts(ctx, row); err != nil {
		return false, err
	}
	if f.NotABug != "" && bug.Revision == 0 && row.Assertion == "" {
		return false, tx.CancelWork(ctx, bug.ID)
	}
	if bug.Ruling != "" || (o.Hold && bug.Ticket == 0) {
		return false, nil
	}
	return true, tx.RequestWork(ctx, bug.ID, store.Request{Redraft: true, Priority: cmp.Or(o.Priority, workflow.ForNewReport)})
}

// followClaims derives the fix status anew, and checks a newly claimed fix by running it.
func followClaims(ctx context.Context, tx *store.Tx, before store.Bug, o Options) (queued bool, err error) {
	bug, err := work.Refresh(ctx, tx, before.ID)
	if err != nil {
		return false, err
	}
	_, known := bug.Measured.Cell(bug.ClaimedIn)
	if bug.ClaimedIn == "" || bug.ClaimedIn == before.ClaimedIn || known || bug.Outcome != verdict.Reproduced || bug.Ruling != "" {
		return false, nil
	}
	return true, tx.RequestWork(ctx, bug.ID, store.Request{
		Versions: []string{bug.ClaimedIn}, Priority: cmp.Or(o.Priority, workflow.ForNewReport),
	})
}
