package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/track"
	"github.com/reprodesk/reprodesk/internal/store"
)

const day = 24 * time.Hour

// dropRunsArgs is the periodic job that drops the old runs on which no verdict rests.
type dropRunsArgs struct {
	Keep time.Duration `json:"keep"`
}

func (dropRunsArgs) Kind() string { return "drop_runs" }

func addRetention(config *river.Config, s *store.Store, keep time.Duration) {
	add(config, func(ctx context.Context, args dropRunsArgs) error {
		dropped, err := s.DropRunsBefore(ctx, time.Now().Add(-args.Keep))
		if dropped > 0 {
			slog.Info("dropped old runs on which no verdict rests", "runs", dropped)
		}
		return err
	})
	if keep > 0 {
		repeat(config, day, dropRunsArgs{Keep: keep})
	}
}

// queueStaleArgs is the periodic job that finds the verdicts which a changed simulator
// rule touches. Rules change with an upgrade, so mostly the one at the start finds any.
type queueStaleArgs struct{}

func (queueStaleArgs) Kind() string { return "queue_stale" }

func addStaleSweep(config *river.Config, t *track.Tracker) {
	add(config, func(ctx context.Context, _ queueStaleArgs) error {
		queued, err := t.QueueStale(ctx)
		if queued > 0 {
			slog.Info("queued the bugs whose runs a changed simulator rule touches", "bugs", queued)
		}
		return err
	})
	repeat(config, day, queueStaleArgs{})
}
