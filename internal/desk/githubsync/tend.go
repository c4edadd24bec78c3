package githubsync

import (
	"context"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	// placesPerAuthor is how many of one person's reports can be queued or running at once.
	placesPerAuthor = 5
	// KeepDeliveries is how long a delivery can be replayed.
	KeepDeliveries = 30 * 24 * time.Hour
)

// takeTurn takes a bug back out of the queue if its author already has placesPerAuthor bugs in it.
func takeTurn(ctx context.Context, tx *store.Tx, stored ingest.Stored, author string) error {
	if err := tx.Serialize(ctx, "turns of "+author); err != nil {
		return err
	}
	taken, err := tx.CountTurns(ctx, store.CountTurnsParams{Author: author, IssueID: stored.IssueID})
	if err != nil {
		return err
	}
	if taken >= placesPerAuthor {
		if err := tx.CancelWork(ctx, stored.BugID); err != nil {
			return err
		}
	}
	return tx.SaveTurn(ctx, store.SaveTurnParams{IssueID: stored.IssueID, Author: author, Waiting: taken >= placesPerAuthor})
}

// Tend starts the syncs and checks that are due and the bugs whose author has a place again,
// and drops old deliveries.
func (f *Syncer) Tend(ctx context.Context) error {
	err := f.Store.InTx(ctx, func(tx *store.Tx) error {
		due, err := tx.TakeDueSyncs(ctx)
		for i := 0; err == nil && i < len(due); i++ {
			err = tx.Enqueue(ctx, store.SyncArgs{RepositoryID: due[i]}, nil)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("starting the syncs that are due: %w", err)
	}
	if err := f.write(ctx, func(tx *store.Tx) error { return startChecks(ctx, tx) }); err != nil {
		return fmt.Errorf("starting the checks that are due: %w", err)
	}
	err = f.Store.InTx(ctx, func(tx *store.Tx) error {
		if err := tx.Serialize(ctx, "turns"); err != nil {
			return err
		}
		if err := tx.EndTurns(ctx); err != nil {
			return err
		}
		bugs, err := tx.BeginTurns(ctx, placesPerAuthor)
		for i := 0; err == nil && i < len(bugs); i++ {
			err = tx.RequestWork(ctx, bugs[i], store.Request{Priority: workflow.ForNewReport})
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("queueing the reports that waited: %w", err)
	}
	return f.Store.DeleteOldDeliveries(ctx, time.Now().Add(-KeepDeliveries))
}

// SyncSoon has a worker sync a repository now, and regularly from then on.
func (f *Syncer) SyncSoon(ctx context.Context, repositoryID int64) error {
	return f.Store.InTx(ctx, func(tx *store.Tx) error {
		if _, err := tx.EnsureSync(ctx, repositoryID); err != nil {
			return fmt.Errorf("asking for a sync: %w", err)
		}
		return syncSoon(ctx, tx, repositoryID)
	})
}

// syncSoon does nothing for a repository that only deliveries follow.
func syncSoon(ctx context.Context, tx *store.Tx, repositoryID int64) error {
	if err := tx.MakeSyncDue(ctx, repositoryID); err != nil {
		return err
	}
	return tx.Enqueue(ctx, store.TendArgs{}, nil)
}
