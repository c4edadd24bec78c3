package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

const (
	rescueEvery = 5 * time.Second
	// After Postgres has restarted, the other workers need time to announce themselves again.
	graceRounds = 3
	outagePause = 15 * time.Second
	sourcePause = time.Hour
)

// rescuer gets a killed worker's jobs going again within seconds, where River
// would wait out their time-out of hours.
type rescuer struct {
	store    *store.Store
	worker   string
	presence *store.Presence
	// has holds the ids of the jobs that this process is working on.
	has sync.Map
}

// track notes a job while it runs, and for a minute more, in which River stores its result.
func (r *rescuer) track(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	r.has.Store(job.ID, job)
	defer func() { time.AfterFunc(time.Minute, func() { r.has.CompareAndDelete(job.ID, job) }) }()
	return work(ctx)
}

func (r *rescuer) jobs() (ids []int64) {
	for id := range r.has.Range {
		ids = append(ids, id.(int64))
	}
	return ids
}

// watch rescues jobs until ctx ends.
func (r *rescuer) watch(ctx context.Context) {
	for grace := 0; ; grace-- {
		var err error
		// The end of ctx must not close the connection: our jobs are still stopping.
		queryCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		switch {
		case r.presence.Lost():
			err, grace = r.announce(queryCtx), graceRounds
		case grace <= 0:
			err = r.presence.RescueJobs(queryCtx, r.jobs())
		}
		cancel()
		if err != nil {
			slog.Warn("could not look for abandoned jobs", "error", err)
		}
		if pause.For(ctx, rescueEvery) != nil {
			return
		}
	}
}

func (r *rescuer) announce(ctx context.Context) error {
	presence, err := r.store.Announce(ctx, r.worker)
	if err == nil {
		r.presence = presence
	}
	return err
}

func (r *rescuer) leave() { r.presence.Leave() }

// outlastOutage keeps a job's attempts for failures of its own: a disk may stay
// full for longer than they last. A job with one attempt is periodic, and is simply run again later.
func outlastOutage(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	err := work(ctx)
	if !store.IsOutage(err) || job.MaxAttempts == 1 {
		return err
	}
	slog.Warn("a job waits for the database", "kind", job.Kind, "job", job.ID, "error", err)
	return river.JobSnooze(outagePause)
}

// outlastSource never gives up on a job whose last attempt failed because a source of builds did not answer.
func outlastSource(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	err := work(ctx)
	if errors.Is(err, toolchain.ErrOutOfReach) && job.Attempt >= job.MaxAttempts && job.MaxAttempts > 1 {
		slog.Warn("a job waits for a source of builds, and is tried again in an hour", "job", job.ID, "error", err)
		return river.JobSnooze(sourcePause)
	}
	return err
}
