package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/store"
)

type dropRunsArgs struct {
	Before time.Time `json:"before"`
}

func (dropRunsArgs) Kind() string { return "drop_runs" }

// addRetention drops old runs once a day. River has one host, the leader, queue
// periodic jobs, so it is that host's setting which counts.
func addRetention(config *river.Config, s *store.Store, keep time.Duration) {
	add(config, func(ctx context.Context, args dropRunsArgs) error {
		dropped, err := s.DropRunsBefore(ctx, args.Before)
		if dropped > 0 {
			slog.Info("dropped old runs on which no verdict rests", "runs", dropped)
		}
		return err
	})
	if keep > 0 {
		drop := func() (river.JobArgs, *river.InsertOpts) { return dropRunsArgs{Before: time.Now().Add(-keep)}, nil }
		config.PeriodicJobs = append(config.PeriodicJobs, river.NewPeriodicJob(river.PeriodicInterval(24*time.Hour), drop, &river.PeriodicJobOpts{RunOnStart: true}))
	}
}
