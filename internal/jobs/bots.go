package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
)

// tidyAPIArgs is the periodic job that keeps the API's tables small where nobody calls it.
type tidyAPIArgs struct{}

func (tidyAPIArgs) Kind() string { return "tidy_api" }

// addBots adds the jobs behind the API.
func addBots(config *river.Config, t *work.Worker) {
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[store.ProposalArgs]) error {
		return tryProposal(ctx, t, job)
	}))
	add(config, func(ctx context.Context, _ tidyAPIArgs) error {
		return errors.Join(search.PlaceChanges(ctx, t.Store), t.Store.DeleteOldIdempotencyKeys(ctx), t.Store.FailOrphanedProposals(ctx),
			t.Store.FailOrphanedInvestigations(ctx))
	})
	repeat(config, 10*time.Minute, tidyAPIArgs{})
}

// tryProposal keeps its last attempt for giving up, so that not even a panic leaves a bot waiting.
func tryProposal(ctx context.Context, t *work.Worker, job *river.Job[store.ProposalArgs]) error {
	if job.Attempt >= job.MaxAttempts {
		return propose.GiveUp(ctx, t.Store, job.Args.ProposalID)
	}
	err := propose.Try(ctx, t.Store, t.Reproducer, job.Args.ProposalID)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return river.JobSnooze(0) // The worker is stopping, which uses up no attempt.
	}
	return err
}
