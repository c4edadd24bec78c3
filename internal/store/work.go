package store

import (
	"context"
	"fmt"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Request says what work a bug needs. The zero value runs its scenario again,
// as far as the runs are not known.
type Request struct {
	// Redraft starts again from the thread, unless a person has edited the scenario.
	Redraft bool
	// Versions get a measured verdict, beside those that bisection picks.
	Versions []string
	// Ends spares the bisection: a draft runs on the reported and the newest
	// build, and a known scenario on Versions.
	Ends     bool
	Priority workflow.Priority
}

// RequestWork queues a job for the bug. It takes the place of any earlier one,
// and inherits what that was asked for.
func (tx *Tx) RequestWork(ctx context.Context, bugID int64, r Request) error {
	ticket, err := tx.NextTicket(ctx, NextTicketParams{ID: bugID, Redraft: r.Redraft, Bisect: !r.Ends, Wanted: r.Versions})
	if err != nil {
		return fmt.Errorf("queueing bug %d: %w", bugID, err)
	}
	return tx.Enqueue(ctx, ReproduceArgs{BugID: bugID, Ticket: ticket}, &river.InsertOpts{Queue: SandboxQueue, Priority: int(r.Priority)})
}
