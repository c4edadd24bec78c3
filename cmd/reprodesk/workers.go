package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/jobs"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// workers run the queued jobs on this host, for `demo`, `serve` and `worker`.
type workers struct {
	config  jobs.Config
	tracker work.Worker
	// needEngine counts the default engine among the prerequisites. Else it is
	// fetched by the first job that needs it, which is retried.
	needEngine bool
	missing    atomic.Pointer[[]string]
}

func (w *workers) addFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&w.config.Parallel, "parallel", 0, "the `number` of bugs to work on at once (default: one for each core)")
	addPeriodFlag(cmd, &w.config.PollEvery, "poll-releases", time.Hour,
		"time between two polls of the sources for new releases; 0 polls never")
	addPeriodFlag(cmd, &w.config.KeepRuns, "keep-runs", 0,
		"how long to keep runs on which no current verdict rests, such as 30d; 0 is for ever")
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
		w.tracker.Reproducer = reproduce.New(r)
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
		cmd.PrintErrln("This host cannot run reports. The pages show threads, facts and drafted configs." + listed(missing))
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
