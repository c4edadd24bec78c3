package ingest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// unreadable starts the progress of a bug whose thread panics a reader.
const unreadable = "The thread is stored, but could not be read"

// noteUnreadable shows our own fault on the bug as a failed job, which is no
// outcome. What an earlier reading found stays, and the issue is found by its words.
func noteUnreadable(ctx context.Context, tx *store.Tx, issueID int64, t thread.Thread, bug store.Bug, cause error) error {
	f, err := tx.GetFacts(ctx, issueID)
	if errors.Is(err, store.ErrNotFound) {
		f, err = report.Report{}, nil
	}
	if err == nil {
		_, err = saveReading(ctx, tx, issueID, t, f)
	}
	if err == nil && !bug.Work.Busy() { // A running job shows its own failure.
		err = setWork(ctx, tx, bug, workflow.Failed,
			thread.Clean(fmt.Sprintf("%s, through %v. It is read again when it changes.", unreadable, cause)))
	}
	if err == nil {
		_, err = work.Refresh(ctx, tx, bug.ID)
	}
	if err != nil {
		return fmt.Errorf("noting that issue %d cannot be read: %w", issueID, err)
	}
	return nil
}

// clearUnreadable takes that note off a bug whose thread has now been read.
func clearUnreadable(ctx context.Context, tx *store.Tx, bug store.Bug) error {
	if bug.Work != workflow.Failed || !strings.HasPrefix(bug.Progress, unreadable) {
		return nil
	}
	return setWork(ctx, tx, bug, workflow.Idle, "")
}

func setWork(ctx context.Context, tx *store.Tx, bug store.Bug, work workflow.Work, progress string) error {
	_, err := tx.SetWork(ctx, store.SetWorkParams{ID: bug.ID, Ticket: bug.Ticket, Work: work, Progress: progress, Arriving: verdict.Strip{}})
	return err
}
