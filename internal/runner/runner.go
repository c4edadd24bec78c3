// Package runner runs one scenario on one build, in a sandbox of its own, and
// records what happened. It judges nothing.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Runner runs scenarios. It is safe for concurrent use: calls beyond the
// machine's cores and memory wait their turn.
type Runner struct {
	toolchain *toolchain.Toolchain
	launcher  *sandbox.Launcher
	budget    *budget
	schemas   *schemaCache
	plain     bool

	// Tests of the guard replace these, to lower the caps, let forbidden configs through, or bring a backend.
	services  map[string]backend.Service
	limits    func(simulated bool) sandbox.Limits
	forbidden func(name, src string) []string
}

// Request names one run.
type Request struct {
	Scenario scenario.Scenario
	// Engine is OpenTofu unless set.
	Engine record.Engine
	// Version is the provider's version under test.
	Version string
	// Binary is a provider's file to test in place of a release. It takes the
	// variants of Version where that is a release's number, and else the newest.
	Binary string
	// Attempt is 1 unless set. A later one repeats every step.
	Attempt int
	// Checkpoints, if set, spares the run the first steps that an earlier run has made.
	Checkpoints *Checkpoints
}

// New returns a Runner once the sandbox has been seen to work. If it does not,
// the error wraps sandbox.ErrUnavailable and names the cure.
func New(ctx context.Context, tc *toolchain.Toolchain) (*Runner, error) {
	launcher, err := tc.Launcher(ctx)
	if err != nil {
		return nil, err
	}
	return &Runner{
		toolchain: tc, launcher: launcher, budget: newBudget(),
		schemas:  &schemaCache{folder: filepath.Join(tc.CacheDir(), "schemas")},
		services: services, limits: limits, forbidden: hcledit.Forbidden,
	}, nil
}

// Releases returns a provider's versions, oldest first, and says which must be compiled and which were withdrawn.
func (r *Runner) Releases(ctx context.Context, engine record.Engine, provider string) ([]toolchain.Release, error) {
	return r.toolchain.Releases(ctx, engine, provider)
}

// Source returns a git repository that has these releases of a provider, if one can be had.
func (r *Runner) Source(ctx context.Context, provider string, releases ...string) (checkout.Repository, bool) {
	return r.toolchain.Source(ctx, provider, releases...)
}

// Engine returns the build of the engine that runs will use.
func (r *Runner) Engine(ctx context.Context, engine record.Engine) (record.Build, error) {
	lease, err := r.toolchain.Engine(ctx, engine)
	if err != nil {
		return record.Build{}, err
	}
	defer lease.Release()
	return lease.Build, nil
}

// Builds returns a run's header, with no steps: all that its result depends on.
func (r *Runner) Builds(ctx context.Context, req Request) (record.Run, error) {
	b, err := r.lease(ctx, req)
	if err != nil {
		return record.Run{}, err
	}
	defer b.release()
	return b.header(req), nil
}

// Run runs the scenario's steps up to the first that fails. A cap or a refusal
// is told in the run's Stopped. An error wraps toolchain.ErrNoBuild, or else is
// a failure of our own machinery and says nothing about the bug.
func (r *Runner) Run(ctx context.Context, req Request) (record.Run, error) {
	b, err := r.lease(ctx, req)
	if err != nil {
		return record.Run{}, err
	}
	defer b.release()
	run := b.header(req)
	run.StartedAt = time.Now().UTC()
	err = r.inSandbox(ctx, req.Scenario, b, b.cloud != "", func(w *workspace) error {
		started := time.Now()
		defer func() { run.StartedAt, run.Duration = started.UTC(), time.Since(started) }()
		if r.plain || run.Attempt > 1 {
			req.Checkpoints = nil
		}
		run.Steps, err = w.steps(ctx, req.Checkpoints)
		return err
	})
	if run.Stopped = stopReason(err); run.Stopped == "" && err != nil {
		return record.Run{}, fmt.Errorf("running on %s %s: %w", run.Provider.Name, run.Provider.Version, err)
	}
	return run, nil
}

// inSandbox waits for room on the machine, and hands work a new sandbox.
// Work against a simulated cloud has a separate queue.
func (r *Runner) inSandbox(ctx context.Context, sc scenario.Scenario, b *builds, sleeps bool, work func(*workspace) error) error {
	if err := r.refuse(sc, b); err != nil {
		return err
	}
	leave, err := r.budget.enter(ctx, b.memory(), sleeps)
	if err != nil {
		return err
	}
	defer leave()
	w, err := r.openWorkspace(ctx, sc, b)
	if err != nil {
		return err
	}
	defer w.close()
	return work(w)
}

// stop is a reason to end a run that another attempt would meet again.
type stop string

func (s stop) Error() string { return string(s) }

func stopf(format string, args ...any) error { return stop(fmt.Sprintf(format, args...)) }

// stopReason returns what to record of err, or "" when the fault is ours.
func stopReason(err error) string {
	_, stopped := errors.AsType[stop](err)
	_, capped := errors.AsType[*sandbox.CapError](err)
	// An engine that cannot start is our fault. A provider that cannot start is the fault of its build, and stops the run.
	program, unfit := errors.AsType[*sandbox.ProgramError](err)
	if stopped || capped || errors.Is(err, sandbox.ErrFile) || (unfit && strings.HasPrefix(program.Path, providersDir)) {
		return err.Error()
	}
	return ""
}

func (req Request) engine() record.Engine { return cmp.Or(req.Engine, record.Tofu) }

// refuse names what a scenario may not use. This is a courtesy that gives a
// clear reason: the sandbox is the guard.
func (r *Runner) refuse(sc scenario.Scenario, b *builds) error {
	for i, step := range sc.Steps {
		if len(sc.CloudRules) > 0 && b.server() != nil {
			return stopf("the scenario has cloud rules, and a real server follows none")
		}
		if step.Action == scenario.Cloud && (b.cloud == "" || b.server() != nil) {
			return stopf("step %d changes the cloud, and %s has no simulated cloud", i+1, sc.Provider)
		}
		files := step.VariantFor(step.Version(b.variant)).Files
		if hasQuery(files) && !record.Engine(b.engine.Name).Has(record.ListResources, b.engine.Version) {
			return stopf("step %d has list blocks, which %s cannot run", i+1, b.engine.Title())
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !strings.HasSuffix(name, ".tf") {
				continue
			}
			if reasons := r.forbidden(name, files[name]); len(reasons) > 0 {
				return stopf("step %d was refused: %s", i+1, strings.Join(reasons, " "))
			}
		}
	}
	return nil
}
