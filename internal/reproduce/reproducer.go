package reproduce

import (
	"context"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/assumed"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Reproducer advances cases in the sandbox. It is safe for concurrent use.
type Reproducer struct {
	runner *runner.Runner
	// last are the drafters to ask after all others.
	last []draft.Drafter
}

// New returns a Reproducer that runs scenarios with r.
func New(r *runner.Runner) *Reproducer {
	return &Reproducer{runner: r}
}

// Lastly returns a Reproducer that asks one more drafter once all others have failed.
func (r *Reproducer) Lastly(d draft.Drafter) *Reproducer {
	return &Reproducer{runner: r.runner, last: append(slices.Clip(r.last), d)}
}

// Open starts a case from a thread. provider and assertion may be empty.
func Open(t thread.Thread, provider, assertion string) conclude.Case {
	return conclude.Case{Report: report.Read(t, provider).Asserting(assertion), Claims: claim.Read(t)}
}

// Given starts a case from a scenario that comes with no report.
func Given(sc scenario.Scenario) conclude.Case {
	return conclude.Case{
		Report:    report.Report{Provider: sc.Provider, Resources: hcledit.ResourceTypes(sc), Symptom: sc.Symptom},
		Candidate: &scenario.Candidate{Scenario: sc, Origin: scenario.Origin{By: scenario.ByFolder}},
	}
}

// Settle ends a case that is no bug report or names no provider, and reports whether it is one. Such a case needs no sandbox.
func Settle(c conclude.Case) (conclude.Case, bool) {
	settled := c.Candidate == nil && (c.Report.NotABug != "" || c.Report.Provider == "")
	if settled {
		c.Search = conclude.Search{Ended: true, Question: reported.Missing(c.Report)}
	}
	return c, settled
}

// Bench returns a bench in the sandbox for one job on a case.
func (r *Reproducer) Bench(c conclude.Case, opts lab.Options) *lab.Bench {
	if c.Candidate != nil {
		c.Report.Provider = c.Candidate.Scenario.Provider
	}
	opts.Hints = slices.Concat(c.Verdicts.Measured(verdict.Affected), opts.Hints, claim.Versions(c.Claims, c.Report.Provider))
	return lab.NewBench(&lab.Sandbox{Runner: r.runner, Options: opts}, c.Report, opts)
}

// Advance takes a case as far as it goes. more are drafters to ask after the reporter's own configuration.
// An error that wraps lab.ErrBadInput is the case's or the options' fault, and any other is our own.
func (r *Reproducer) Advance(ctx context.Context, c conclude.Case, opts lab.Options, more ...draft.Drafter) (conclude.Case, error) {
	c, settled := Settle(c)
	if settled {
		return c, nil
	}
	b := r.Bench(c, opts)
	drafters := slices.Concat([]draft.Drafter{reported.Drafter{}}, more, []draft.Drafter{probe.Drafter{}, assumed.Drafter{}}, r.last)
	next, err := Advance(ctx, c, drafters, b)
	if errors.Is(err, toolchain.ErrUnknownProvider) && c.Candidate == nil && len(c.Report.Resources) > 0 {
		return unrunnable(c, err), nil
	} else if errors.Is(err, toolchain.ErrUnknownProvider) {
		return c, lab.BadInput("%w", err)
	}
	return next, err
}

// unrunnable ends a case whose provider no source has. Its likeliest draft is kept for people to read.
func unrunnable(c conclude.Case, cause error) conclude.Case {
	c.Search = conclude.Search{Ended: true, Obstacle: prose.FullStop("Nothing could run: " + cause.Error())}
	if sketches := reported.Candidates(c.Report, nil); len(sketches) > 0 {
		c.Candidate = &sketches[0].Candidate
	}
	return c
}
