package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/store"
)

const (
	day        = 24 * time.Hour
	sweepEvery = 5 * time.Minute
	wordsEvery = 15 * time.Minute
)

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

// commonWordsArgs is the periodic job that keeps searches for common words quick.
type commonWordsArgs struct{}

func (commonWordsArgs) Kind() string { return "common_words" }

func addCommonWords(config *river.Config, s *store.Store) {
	add(config, func(ctx context.Context, _ commonWordsArgs) error { return s.RenewCommonWords(ctx, store.CommonFrom) })
	repeat(config, wordsEvery, commonWordsArgs{})
}

// queueStaleArgs is the periodic job that finds the verdicts which a changed simulator rule touches.
type queueStaleArgs struct{}

func (queueStaleArgs) Kind() string { return "queue_stale" }

// sweep reads every simulated run, so it does that only after a start, which may have
// been an upgrade; after an edit to the rules; and daily, for the bugs that were busy.
type sweep struct {
	tracker *work.Worker

	mu    sync.Mutex
	rules string
	at    time.Time
}

func (s *sweep) run(ctx context.Context, _ queueStaleArgs) error {
	if !s.mu.TryLock() {
		return nil
	}
	defer s.mu.Unlock()
	rules, err := runner.RulesState()
	if err != nil || rules == s.rules && time.Since(s.at) < day {
		return err
	}
	s.rules, s.at = rules, time.Now()
	queued, err := s.tracker.QueueStale(ctx)
	if queued > 0 {
		slog.Info("queued the bugs whose runs a changed simulator rule touches", "bugs", queued)
	}
	if store.IsOutage(err) {
		s.rules = ""
	}
	return err
}

func addSweep(config *river.Config, t *work.Worker) {
	add(config, (&sweep{tracker: t}).run)
	repeat(config, sweepEvery, queueStaleArgs{})
}
