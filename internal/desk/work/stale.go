package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// QueueStale queues each bug whose verdicts rest on a run that a changed simulator
// rule touches, behind all other work. One that cannot be checked keeps no other waiting.
func (t *Worker) QueueStale(ctx context.Context) (queued int, err error) {
	bugs, err := t.Store.SimulatedBugs(ctx)
	if err != nil {
		return 0, fmt.Errorf("listing the bugs with simulated runs: %w", err)
	}
	var first error
	for _, bug := range bugs {
		due, err := (&memory{store: t.Store, bugID: bug.ID}).stale(ctx, bug.Hash, bug.Measured)
		if err == nil && len(due) > 0 {
			err = t.Store.InTx(ctx, func(tx *store.Tx) error {
				// A job that has come since looks for stale runs itself, and keeps its place.
				now, err := tx.LockBug(ctx, bug.ID)
				if err != nil || now.Work != workflow.Idle {
					return err
				}
				queued++
				return tx.RequestWork(ctx, bug.ID, store.Request{Ends: true, Priority: workflow.ForBacklog})
			})
		}
		if ctx.Err() != nil {
			return queued, ctx.Err()
		}
		if first == nil && !errors.Is(err, store.ErrNotFound) {
			first = err
		}
	}
	return queued, first
}
