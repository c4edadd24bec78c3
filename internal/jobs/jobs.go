// Package jobs runs the queued work, with River. Any number of hosts can run it
// on one database.
package jobs

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Config says what a host's workers do.
type Config struct {
	Tracker *work.Worker
	// Parallel is how many bugs are worked on at once, and how many more of a backlog or a release. The default is one for each core.
	Parallel int
	// PollEvery is the time between two polls for new releases. Zero polls never.
	PollEvery time.Duration
	// KeepRuns is how long runs on which no current verdict rests are kept. Zero is for ever.
	KeepRuns time.Duration
	// Syncer does the jobs on GitHub. With none, they are left to other hosts.
	Syncer *githubsync.Syncer
}

const (
	// jobTimeout leaves a bisection of azurerm the time to fetch its builds.
	jobTimeout = 3 * time.Hour
	// plainJobs wait on the network or the database, and hardly compute.
	plainJobs   = 4
	stopTimeout = 30 * time.Second
)

// Run works on jobs until ctx ends. Those under way then go back to the queue.
func Run(ctx context.Context, cfg Config) error {
	host, _ := os.Hostname()
	id := fmt.Sprintf("%.60s-%.8s", host, rand.Text())
	builds := &affinity{worker: id, store: cfg.Tracker.Store, toolchain: cfg.Tracker.Toolchain}
	rescue := &rescuer{store: cfg.Tracker.Store, worker: id}
	client, err := river.NewClient(riverpgxv5.New(cfg.Tracker.Store.Pool), riverConfig(cfg, builds, rescue))
	if err != nil {
		return fmt.Errorf("setting up the workers: %w", err)
	}
	if err := rescue.announce(ctx); err != nil {
		return err
	}
	defer rescue.leave()
	if err := client.Start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("starting the workers: %w", err)
	}
	var advertising sync.WaitGroup
	defer advertising.Wait()
	if cfg.Tracker.Reproducer != nil {
		advertising.Go(func() { builds.advertise(ctx) })
	}
	rescue.watch(ctx)
	stopCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if err := client.StopAndCancel(stopCtx); err != nil {
		return fmt.Errorf("stopping the workers: %w", err)
	}
	return nil
}

func riverConfig(cfg Config, builds *affinity, rescue *rescuer) *river.Config {
	config := &river.Config{
		ID: rescue.worker, Workers: river.NewWorkers(),
		// With River's own pause between fetches, so few workers would take 40 deliveries a second.
		Queues:     map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: plainJobs, FetchCooldown: 5 * time.Millisecond}},
		JobTimeout: jobTimeout, MaxAttempts: store.MaxAttempts, FetchOnlyKnownKinds: true,
		Logger: slog.New(warningsOnly{slog.Default().Handler()}),
		Middleware: []rivertype.Middleware{
			river.WorkerMiddlewareFunc(rescue.track), river.WorkerMiddlewareFunc(observe),
			river.WorkerMiddlewareFunc(outlastOutage), river.WorkerMiddlewareFunc(outlastSource),
		},
	}
	river.AddWorker(config.Workers, &reproduceWorker{tracker: cfg.Tracker, affinity: builds})
	add(config, func(ctx context.Context, args store.PollReleasesArgs) error {
		return cfg.Tracker.Poll(ctx, args.Provider)
	})
	if cfg.Tracker.Reproducer != nil {
		if cfg.Parallel <= 0 {
			cfg.Parallel = runtime.GOMAXPROCS(0)
		}
		config.Queues[store.SandboxQueue] = river.QueueConfig{MaxWorkers: cfg.Parallel}
		config.Queues[store.BacklogQueue] = river.QueueConfig{MaxWorkers: cfg.Parallel}
	}
	if cfg.PollEvery > 0 {
		repeat(config, cfg.PollEvery, store.PollReleasesArgs{})
	}
	addRetention(config, cfg.Tracker.Store, cfg.KeepRuns)
	addSweep(config, cfg.Tracker)
	addCommonWords(config, cfg.Tracker.Store)
	addUpgrade(config, cfg.Tracker.Store)
	addGitHub(config, cfg.Syncer)
	addBots(config, cfg.Tracker)
	addInvestigations(config, cfg)
	return config
}

func add[Args river.JobArgs](config *river.Config, work func(context.Context, Args) error) {
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error { return work(ctx, job.Args) }))
}

// repeat queues a job at the start and then regularly, with one attempt: the next run serves as its retry. Only River's leader
// does so, so it is that host's settings which count.
func repeat(config *river.Config, every time.Duration, args river.JobArgs) {
	job := func() (river.JobArgs, *river.InsertOpts) { return args, &river.InsertOpts{MaxAttempts: 1} }
	config.PeriodicJobs = append(config.PeriodicJobs,
		river.NewPeriodicJob(river.PeriodicInterval(every), job, &river.PeriodicJobOpts{RunOnStart: true}))
}
