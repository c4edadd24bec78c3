package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/store"
)

const (
	// githubJobs is few, as GitHub's secondary limits count requests made at once.
	githubJobs = 3
	tendEvery  = 10 * time.Second
)

// publishArgs is the periodic job that writes to GitHub what has changed.
type publishArgs struct{}

func (publishArgs) Kind() string { return "publish" }

// addGitHub adds the jobs that follow GitHub. A host with no syncer leaves them to others.
func addGitHub(config *river.Config, f *githubsync.Syncer) {
	if f == nil {
		return
	}
	config.Queues[store.GitHubQueue] = river.QueueConfig{MaxWorkers: githubJobs}
	add(config, func(ctx context.Context, args store.DeliveryArgs) error { return f.Apply(ctx, args.DeliveryID) })
	add(config, func(ctx context.Context, args store.ReadArgs) error { return f.Read(ctx, args.IssueIDs...) })
	add(config, func(ctx context.Context, args store.BacklogArgs) error {
		return backlog.Queue(ctx, f, args.RepositoryID)
	})
	add(config, func(ctx context.Context, _ store.TendArgs) error { return f.Tend(ctx) })
	add(config, func(ctx context.Context, args store.SyncArgs) error {
		// A sync that fails has shown why on its page, and set the time of its next try.
		err := f.Sync(ctx, args.RepositoryID, githubsync.SyncOptions{})
		if err != nil && ctx.Err() == nil && !errors.Is(err, githubsync.ErrBusy) {
			slog.Warn("a sync stopped and will go on later", "error", err)
		}
		return nil
	})
	add(config, func(ctx context.Context, args store.CheckArgs) error {
		if err := f.Check(ctx, args.RepositoryID); err != nil && ctx.Err() == nil {
			slog.Warn("a repository could not be checked, and will be again later", "error", err)
		}
		return nil
	})
	publisher := &publish.Publisher{Store: f.Store, GitHub: f.GitHub}
	add(config, publisher.Obey)
	add(config, publisher.LookAtPull)
	add(config, publisher.PostCheck)
	add(config, func(ctx context.Context, _ publishArgs) error { return publisher.Publish(ctx) })
	repeat(config, tendEvery, store.TendArgs{})
	repeat(config, tendEvery, publishArgs{})
}
