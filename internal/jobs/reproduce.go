package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

var errKilled = errors.New("the worker was killed in each attempt: see whether it runs out of memory")

type reproduceWorker struct {
	river.WorkerDefaults[store.ReproduceArgs]
	tracker  *work.Worker
	affinity *affinity
}

// Work shows each setback on the bug, where a maintainer looks for it.
func (w *reproduceWorker) Work(ctx context.Context, job *river.Job[store.ReproduceArgs]) error {
	if w.affinity.passes(ctx, job.Args.BugID, workflow.Priority(job.Priority), time.Now()) {
		return river.JobSnooze(time.Second)
	}
	err := w.attempt(ctx, job)
	if err == nil {
		return nil
	}
	work, why := workflow.Queued, fmt.Sprintf("Attempt %d of %d failed, and another follows: %v", job.Attempt, job.MaxAttempts, err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled): // the worker is stopping, which uses up no attempt
		why, err = "", river.JobSnooze(0)
	case store.IsOutage(err): // nor does this
		why = fmt.Sprintf("It waits for the database: %v", err)
	case job.Attempt >= job.MaxAttempts:
		work, why = workflow.Failed, err.Error()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if noteErr := w.tracker.NoteSetback(ctx, job.Args, work, why); noteErr != nil {
		slog.Warn("a job's setback is not shown on its bug", "error", noteErr)
	}
	return err
}

func (w *reproduceWorker) attempt(ctx context.Context, job *river.Job[store.ReproduceArgs]) error {
	if job.Attempt > job.MaxAttempts {
		return errKilled
	}
	return panics.Catch(func() error { return w.tracker.Reproduce(ctx, job.Args) })
}
