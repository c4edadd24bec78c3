package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/store"
)

var jobSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
	Name: "reprodesk_job_duration_seconds", Help: "How long attempts at jobs took in this process.",
	Buckets: []float64{0.1, 1, 5, 15, 60, 300, 900, 3600},
}, []string{"kind", "result"})

// observe times and logs each attempt at a job.
func observe(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	started := time.Now()
	err := work(ctx)
	seconds := time.Since(started).Seconds()
	log, level, result := slog.With("kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "seconds", seconds), slog.LevelDebug, "done"
	_, snoozed := errors.AsType[*rivertype.JobSnoozeError](err)
	switch {
	case snoozed || (err != nil && errors.Is(ctx.Err(), context.Canceled)):
		result = "put_back"
	case err != nil:
		log, level, result = log.With("error", err), slog.LevelWarn, "failed"
	// Other jobs end every few seconds, and would flood the log.
	case job.Queue == store.SandboxQueue || job.Queue == store.BacklogQueue || job.Queue == store.InvestigationQueue:
		level = slog.LevelInfo
	}
	jobSeconds.WithLabelValues(job.Kind, result).Observe(seconds)
	log.Log(ctx, level, "a job ended", "result", result, "args", string(job.EncodedArgs))
	return err
}

// warningsOnly keeps River's running commentary out of the log.
type warningsOnly struct{ slog.Handler }

// Enabled implements slog.Handler.
func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
