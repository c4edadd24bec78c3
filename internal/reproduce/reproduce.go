// Package reproduce is the whole job on one thread: read, draft, repair, run,
// reduce, and measure across versions. It knows no database.
package reproduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// ErrBadInput marks an error that trying again will not cure. Any other error
// is a failure of our own machinery, and says nothing about the bug.
var ErrBadInput = errors.New("bad input")

type inputError struct{ error }

func (e inputError) Unwrap() []error { return []error{e.error, ErrBadInput} }

func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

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
	report := read(t, opts)
	res := report.result()
	if res.Outcome != "" {
		return res, nil
	}
	j := r.newJob(report, opts)
	j.say(Drafting, "Drafting from the report")
	candidates, err := j.draft(ctx)
	if len(candidates) == 0 || err != nil {
		return report.undrafted(err)
	}

	found, err := j.find(ctx, candidates)
	if err != nil {
		return report.undrafted(err)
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
	f := facts.Facts{Provider: sc.Provider, ReportedVersion: opts.Reported, Resources: resourcesOf(sc), Symptom: sc.Symptom}
	j := r.newJob(report{facts: f}, opts)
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
	report := read(t, Options{Provider: provider})
	res := report.result()
	if res.Outcome != "" {
		return res
	}
	candidates := draft.Candidates(report.facts, nil)
	if len(candidates) == 0 {
		res, _ = report.undrafted(nil)
		return res
	}
	res.Scenario, res.Assumptions = &candidates[0].Scenario, candidates[0].Assumptions
	return res
}

// report is what reading gives.
type report struct {
	facts  facts.Facts
	claims []claim.Claim
	// text is the title and the body.
	text string
}

// read replaces pasted secrets first, so that no fact and no scenario can hold one.
func read(t thread.Thread, opts Options) report {
	t.Posts = slices.Clone(t.Posts)
	for i := range t.Posts {
		t.Posts[i].Text = redact.Text(t.Posts[i].Text)
	}
	r := report{facts: opts.Corrections.Apply(facts.Read(t, opts.Provider)), claims: claim.Read(t), text: t.Title}
	for _, post := range t.Posts {
		if post.Author == t.Posts[0].Author {
			r.text += "\n" + post.Text
		}
	}
	if opts.Assertion != "" {
		r.facts.NotABug, r.facts.OtherKinds = "", nil
		r.facts.Symptom.Kind, r.facts.Symptom.Assertion, r.facts.Symptom.Signature = scenario.WrongValue, opts.Assertion, ""
	}
	return r
}

// result starts a result. It has an outcome where there is nothing to run.
func (r report) result() Result {
	res := Result{Facts: r.facts, ClaimedFixedIn: claim.FixedIn(r.claims, r.facts.Provider)}
	switch {
	case r.facts.NotABug != "":
		res.Outcome, res.Reason = verdict.NotABugReport, r.facts.NotABug
	case r.facts.Provider == "":
		res.Outcome, res.Reason = verdict.NeedsInfo, cmp.Or(draft.Missing(r.facts), "Please say which provider and version this concerns.")
	}
	return res
}

// undrafted is the result where no scenario ran, for want of a configuration or of any build.
func (r report) undrafted(err error) (Result, error) {
	res := r.result()
	switch {
	case err == nil:
		res.Outcome, res.Reason = verdict.NeedsInfo, cmp.Or(draft.Missing(r.facts), "Please add a configuration that shows the problem.")
	case errors.Is(err, toolchain.ErrUnknownProvider) && len(r.facts.Resources) > 0 && !errors.Is(err, ErrBadInput):
		res.Outcome, res.Reason = verdict.Inconclusive, "Nothing could run: "+strings.TrimSuffix(err.Error(), ".")+"."
		if candidates := draft.Candidates(r.facts, nil); len(candidates) > 0 {
			res.Scenario, res.Assumptions = &candidates[0].Scenario, candidates[0].Assumptions
		}
	default:
		return Result{}, asInput(err)
	}
	return res, nil
}

func asInput(err error) error {
	if errors.Is(err, toolchain.ErrUnknownProvider) {
		return inputError{err}
	}
	return err
}

// Settled returns the result of a thread that is no bug report or names no provider, and so needs no run.
func Settled(t thread.Thread, opts Options) (Result, bool) {
	res := read(t, opts).result()
	return res, res.Outcome != ""
}
