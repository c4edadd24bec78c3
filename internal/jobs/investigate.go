package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
)

// addInvestigations gives a host with a sandbox one place for them, since a compile or a probe fills its cores.
func addInvestigations(config *river.Config, cfg Config) {
	if cfg.Tracker.Reproducer == nil {
		return
	}
	w := &investigate.Worker{Store: cfg.Tracker.Store, Toolchain: cfg.Tracker.Toolchain}
	if cfg.Syncer != nil {
		w.GitHub = cfg.Syncer.GitHub
	}
	config.Queues[store.InvestigationQueue] = river.QueueConfig{MaxWorkers: 1}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[store.InvestigationArgs]) error {
		return runInvestigation(ctx, w, job)
	}))
}

// runInvestigation shows each setback on the investigation. What was compiled before one stays in the cache for the next attempt.
func runInvestigation(ctx context.Context, w *investigate.Worker, job *river.Job[store.InvestigationArgs]) error {
	id, err := job.Args.InvestigationID, errKilled
	if job.Attempt <= job.MaxAttempts {
		err = panics.Catch(func() error { return w.Run(ctx, id) })
	}
	if err == nil {
		return nil
	}
	why, last := fmt.Sprintf("Attempt %d of %d failed: %v", job.Attempt, job.MaxAttempts, err), job.Attempt >= job.MaxAttempts
	if errors.Is(ctx.Err(), context.Canceled) { // The worker is stopping, which uses up no attempt.
		why, last, err = "", false, river.JobSnooze(0)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if noteErr := w.NoteSetback(ctx, id, why, last && !store.IsOutage(err)); noteErr != nil {
		slog.Warn("a job's setback is not shown on its investigation", "error", noteErr)
	}
	return err
}
