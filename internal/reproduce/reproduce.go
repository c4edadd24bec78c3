// Package reproduce is the whole job on one thread: read, draft, repair, run,
// reduce, and measure across versions. It knows no database.
package reproduce

import (
	"cmp"
	"context"

	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Reproducer runs jobs. It is safe for concurrent use.
type Reproducer struct {
	tc     *toolchain.Toolchain
	runner *runner.Runner
}

// New returns a Reproducer that takes its builds from tc and runs them with r.
func New(tc *toolchain.Toolchain, r *runner.Runner) *Reproducer {
	return &Reproducer{tc: tc, runner: r}
}

// Thread takes a report as far as it goes.
func (r *Reproducer) Thread(ctx context.Context, t thread.Thread, opts Options) (Result, error) {
	if err := opts.Check(); err != nil {
		return Result{}, err
	}
	rep := read(t, opts)
	res := rep.result()
	if res.Outcome != "" {
		return res, nil
	}
	j := r.newJob(rep, opts)
	j.say(Drafting, "Drafting from the report")
	candidates, err := j.draft(ctx)
	if len(candidates) == 0 || err != nil {
		return rep.undrafted(err)
	}

	found, err := j.find(ctx, candidates)
	if err != nil {
		return rep.undrafted(err)
	}
	if found.shown() {
		err = j.confirm(ctx, found, &res)
	} else {
		err = j.giveUp(ctx, found, &res)
	}
	return res, err
}

// Scenario measures a scenario as it stands: nothing is repaired, reduced or ported.
func (r *Reproducer) Scenario(ctx context.Context, sc scenario.Scenario, opts Options) (Result, error) {
	if err := opts.Check(); err != nil {
		return Result{}, err
	}
	sc = sc.Clone()
	sc.Provider = cmp.Or(opts.Provider, sc.Provider)
	if opts.Assertion != "" {
		sc.Symptom = scenario.Symptom{Kind: scenario.WrongValue, Address: sc.Symptom.Address, Assertion: opts.Assertion}
	}
	if err := sc.Validate(); err != nil {
		return Result{}, inputError{err}
	}
	f := report.Report{Provider: sc.Provider, ReportedVersion: opts.Reported, Resources: resourcesOf(sc), Symptom: sc.Symptom}
	j := r.newJob(reading{facts: f}, opts)
	if err := j.chooseVersions(ctx, false); err != nil {
		return Result{}, asInput(err)
	}
	sc, err := j.pinHelpers(ctx, sc)
	if err != nil {
		return Result{}, err
	}
	res := Result{Facts: f, Scenario: &sc}
	if err := j.measure(ctx, sc, "", &res); err != nil {
		return Result{}, err
	}
	j.conclude(&res, trial{sc: sc, asItStands: true})
	return res, nil
}

// Draft reads a thread and drafts its likeliest scenario, and runs nothing. The
// outcome is empty unless reading alone settles it.
func Draft(t thread.Thread, provider string) Result {
	rep := read(t, Options{Provider: provider})
	res := rep.result()
	if res.Outcome != "" {
		return res
	}
	candidates := reported.Candidates(rep.facts, nil)
	if len(candidates) == 0 {
		res, _ = rep.undrafted(nil)
		return res
	}
	res.Scenario, res.Assumptions = &candidates[0].Scenario, candidates[0].Assumptions
	return res
}

// Settled returns the result of a thread that is no bug report or names no provider, and so needs no run.
func Settled(t thread.Thread, opts Options) (Result, bool) {
	res := read(t, opts).result()
	return res, res.Outcome != ""
}
