package ingest

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// File stores an issue that the desk itself has written, unless one has that key already. It queues nothing.
// The issue is as public as the repository, and with no repository only admins see it.
func File(
	ctx context.Context, tx *store.Tx, repository store.Repository, key string, t thread.Thread, facts report.Corrections,
) (Stored, error) {
	if err := tx.Serialize(ctx, key); err != nil {
		return Stored{}, err
	}
	issue, err := tx.FindIssue(ctx, store.FindIssueParams{FileKey: &key})
	if !errors.Is(err, store.ErrNotFound) {
		return Stored{IssueID: issue.ID}, err
	}
	var bug store.Bug
	if issue, err = tx.CreateIssue(ctx, store.CreateIssueParams{RepositoryID: repository.Key(), FileKey: &key}); err == nil {
		err = errors.Join(
			tx.RestrictIssue(ctx, store.RestrictIssueParams{ID: issue.ID, Restricted: repository.ID == 0}), tx.SetThread(ctx, issue.ID, t))
	}
	if err == nil {
		bug, err = bugOf(ctx, tx, issue)
	}
	if err == nil {
		err = tx.SetCorrections(ctx, store.SetCorrectionsParams{ID: bug.ID, Corrections: facts})
	}
	if err != nil {
		return Stored{}, fmt.Errorf("filing an issue: %w", err)
	}
	stored, err := Refresh(ctx, tx, issue.ID, Options{Hold: true})
	stored.New = true
	return stored, err
}
