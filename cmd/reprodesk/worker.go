package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/track"
	"github.com/reprodesk/reprodesk/internal/jobs"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

func init() { register(newWorkerCommand) }

func newWorkerCommand() *cobra.Command {
	var w workers
	cmd := &cobra.Command{
		Use:     "worker",
		Short:   "Run queued jobs, with no pages",
		Long:    "Worker runs queued jobs until it is stopped. Start one on any number of hosts that share a DATABASE_URL.",
		Example: "  DATABASE_URL=postgres://reprodesk@db/reprodesk reprodesk worker --parallel 4 --metrics-addr :9090",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if missing := w.prepare(cmd.Context(), cmd); len(missing) > 0 {
				return errors.Join(missing...)
			}
			s, done, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer done()
			stopMetrics, err := serveMetrics(cmd, s)
			if err != nil {
				return err
			}
			defer stopMetrics()
			w.tracker.Store = s
			if err := followGitHub(cmd, &w, nil); err != nil {
				return err
			}
			cmd.PrintErrln("Waiting for jobs. Ctrl-C stops.")
			return w.run(cmd.Context())
		},
	}
	addDataDirFlag(cmd)
	w.addFlags(cmd)
	return cmd
}

// workers are one host's.
type workers struct {
	config  jobs.Config
	tracker track.Tracker
	// needEngine counts the default engine among the prerequisites. Else it is
	// fetched by the first job that needs it, which is retried.
	needEngine bool
	missing    atomic.Pointer[[]string]
}

func (w *workers) addFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&w.config.Parallel, "parallel", 0, "how many bugs to work on at once (default: one for each core)")
	cmd.Flags().DurationVar(&w.config.PollEvery, "poll-releases", time.Hour, "time between two polls of the sources for new releases; 0 polls never")
	cmd.Flags().DurationVar(&w.config.KeepRuns, "keep-runs", 0, "how long to keep runs on which no current verdict rests, such as 720h; 0 is for ever")
	addMetricsFlag(cmd)
	addGitHubFlags(cmd)
}

// prepare returns all that this host lacks to run scenarios, and not just the first thing.
func (w *workers) prepare(ctx context.Context, cmd *cobra.Command) (missing []error) {
	tc, err := openToolchain(cmd)
	if err != nil {
		return []error{err}
	}
	w.tracker.Toolchain = tc
	r, err := runner.New(ctx, tc)
	if err != nil {
		missing = append(missing, err)
	}
	if w.needEngine {
		var engine *toolchain.Lease
		if engine, err = tc.Engine(ctx, record.Tofu); err != nil {
			return append(missing, err)
		}
		engine.Release()
	}
	if len(missing) == 0 {
		w.tracker.Reproducer = reproduce.New(tc, r)
	}
	return missing
}

// runAsAble works on whatever this host can do, and shows what it lacks for the rest.
func (w *workers) runAsAble(ctx context.Context, cmd *cobra.Command) error {
	missing := w.prepare(ctx, cmd)
	if ctx.Err() != nil {
		return nil
	}
	if w.tracker.Toolchain == nil {
		return errors.Join(missing...)
	}
	var cures []string
	for _, err := range missing {
		cures = append(cures, err.Error())
	}
	if len(cures) > 0 {
		cmd.PrintErrln("This host cannot run reports. The pages show threads, facts and drafted configs.\n" + listed(missing))
	}
	w.missing.Store(&cures)
	return w.run(ctx)
}

func (w *workers) run(ctx context.Context) error {
	w.config.Tracker = &w.tracker
	return jobs.Run(ctx, w.config)
}

// lacks is for pages.Pages.Missing.
func (w *workers) lacks() []string {
	if cures := w.missing.Load(); cures != nil {
		return *cures
	}
	return nil
}

func listed(errs []error) (list string) {
	for _, err := range errs {
		list += "\n  - " + printable(err.Error())
	}
	return list
}
