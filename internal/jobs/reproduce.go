package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/track"
	"github.com/reprodesk/reprodesk/internal/store"
)

type reproduceWorker struct {
	river.WorkerDefaults[store.ReproduceArgs]
	tracker  *track.Tracker
	affinity *affinity
}

// Work shows each setback on the bug, where a maintainer looks for it.
func (w *reproduceWorker) Work(ctx context.Context, job *river.Job[store.ReproduceArgs]) error {
	if w.affinity.passes(ctx, job.Args.BugID, store.Priority(job.Priority), time.Now()) {
		return river.JobSnooze(time.Second)
	}
	err := w.attempt(ctx, job)
	if err == nil {
		return nil
	}
	work, why := store.Queued, fmt.Sprintf("Attempt %d of %d failed, and another follows: %v", job.Attempt, job.MaxAttempts, err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled): // the worker is stopping, which uses up no attempt
		why, err = "", river.JobSnooze(0)
	case job.Attempt >= job.MaxAttempts:
		work, why = store.Failed, err.Error()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if noteErr := w.tracker.NoteSetback(ctx, job.Args, work, why); noteErr != nil {
		slog.Warn("a job's setback is not shown on its bug", "error", noteErr)
	}
	return err
}

func (w *reproduceWorker) attempt(ctx context.Context, job *river.Job[store.ReproduceArgs]) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a job panicked", "bug", job.Args.BugID, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in Reprodesk itself (see the worker's log): %v", cause)
		}
	}()
	if job.Attempt > job.MaxAttempts {
		return errors.New("the worker was killed in each attempt: see whether it runs out of memory")
	}
	return w.tracker.Reproduce(ctx, job.Args)
}
