// Package backlog runs the open bugs that a backfill brought in, once an admin has
// accepted what that costs. Its pass takes each on the reported and the newest
// build, behind all other work.
package backlog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// ErrChanged refuses an acceptance that was given for other figures.
var ErrChanged = errors.New("the backlog has changed since that estimate: look at the new one")

// Accept starts a pass over the bugs of an estimate. shown is the number of bugs
// that the admin saw: more than those are never started.
func Accept(ctx context.Context, s *store.Store, e Estimate, shown int, admin string) error {
	if e.Bugs > shown || e.Bugs == 0 {
		return ErrChanged
	}
	return s.InTx(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx, e.repositoryID); err != nil {
			return err
		}
		pass, err := tx.BacklogProgress(ctx, e.repositoryID)
		if err == nil && pass.Done < pass.Bugs {
			return ErrChanged
		}
		if err == nil || errors.Is(err, store.ErrNotFound) {
			err = errors.Join(
				tx.DeleteBacklog(ctx, e.repositoryID),
				tx.AddBacklog(ctx, store.AddBacklogParams{RepositoryID: e.repositoryID, AcceptedBy: admin}),
				tx.AddBacklogItems(ctx, store.AddBacklogItemsParams{RepositoryID: e.repositoryID, IssueIds: e.issueIDs}),
			)
		}
		if err != nil {
			return fmt.Errorf("accepting the backlog: %w", err)
		}
		return tx.Enqueue(ctx, store.BacklogArgs{RepositoryID: e.repositoryID}, nil)
	})
}

func lock(ctx context.Context, tx *store.Tx, repositoryID int64) error {
	return tx.Serialize(ctx, fmt.Sprint("backlog ", repositoryID))
}

// SetPaused pauses or resumes a pass. What is running when it pauses is finished.
func SetPaused(ctx context.Context, s *store.Store, repositoryID int64, paused bool) error {
	return s.InTx(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx, repositoryID); err != nil {
			return err
		}
		switch rows, err := tx.SetBacklogPaused(ctx, store.SetBacklogPausedParams{RepositoryID: repositoryID, Paused: paused}); {
		case err != nil:
			return err
		case rows == 0:
			return store.ErrNotFound
		case !paused:
			return tx.Enqueue(ctx, store.BacklogArgs{RepositoryID: repositoryID}, nil)
		}
		bugs, err := tx.TakeBackBacklog(ctx, repositoryID)
		for i := 0; err == nil && i < len(bugs); i++ {
			err = tx.CancelWork(ctx, bugs[i])
		}
		return err
	})
}

// Queue queues the bugs of a pass in their order, until none is left or it is paused.
func Queue(ctx context.Context, f *githubsync.Syncer, repositoryID int64) error {
	for {
		issueID, err := f.Store.NextBacklogItem(ctx, repositoryID)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("finding the next bug of the backlog: %w", err)
		}
		if err := f.ReadWhole(ctx, issueID); err != nil && ctx.Err() == nil {
			slog.Warn("a bug of the backlog runs without its linked files", "error", err)
		}
		err = f.Store.InTx(ctx, func(tx *store.Tx) error { return queueOne(ctx, tx, repositoryID, issueID) })
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("queueing the backlog: %w", err)
		}
	}
}

func queueOne(ctx context.Context, tx *store.Tx, repositoryID, issueID int64) error {
	if err := lock(ctx, tx, repositoryID); err != nil {
		return err
	}
	if next, err := tx.NextBacklogItem(ctx, repositoryID); err != nil || next != issueID {
		return err // The pass was paused, or another job took this bug.
	}
	issue, err := tx.GetIssue(ctx, issueID)
	if err != nil {
		return err
	}
	bug, err := tx.LockBug(ctx, *issue.BugID)
	if err != nil {
		return err
	}
	item := store.SetBacklogTicketParams{IssueID: issueID}
	if !issue.Closed && bug.Outcome == "" && bug.Work == workflow.Idle && bug.Ruling == "" {
		if err := tx.RequestWork(ctx, bug.ID, store.Request{Redraft: true, Ends: true, Priority: workflow.ForBacklog}); err != nil {
			return err
		}
		item.Ticket = bug.Ticket + 1
	}
	return tx.SetBacklogTicket(ctx, item)
}
