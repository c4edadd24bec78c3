package reproduce

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// report is what reading gives.
type reading struct {
	facts  report.Report
	claims []claim.Claim
	// text is the title and the body.
	text string
}

// read replaces pasted secrets first, so that no fact and no scenario can hold one.
func read(t thread.Thread, opts Options) reading {
	t.Posts = slices.Clone(t.Posts)
	for i := range t.Posts {
		t.Posts[i].Text = redact.Text(t.Posts[i].Text)
	}
	r := reading{facts: opts.Corrections.Apply(report.Read(t, opts.Provider)), claims: claim.Read(t), text: t.Title}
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
func (r reading) result() Result {
	res := Result{Facts: r.facts, ClaimedFixedIn: claim.FixedIn(r.claims, r.facts.Provider)}
	switch {
	case r.facts.NotABug != "":
		res.Outcome, res.Reason = verdict.NotABugReport, r.facts.NotABug
	case r.facts.Provider == "":
		res.Outcome, res.Reason = verdict.NeedsInfo, cmp.Or(reported.Missing(r.facts), "Please say which provider and version this concerns.")
	}
	return res
}

// undrafted is the result where no scenario ran, for want of a configuration or of any build.
func (r reading) undrafted(err error) (Result, error) {
	res := r.result()
	switch {
	case err == nil:
		res.Outcome, res.Reason = verdict.NeedsInfo, cmp.Or(reported.Missing(r.facts), "Please add a configuration that shows the problem.")
	case errors.Is(err, toolchain.ErrUnknownProvider) && len(r.facts.Resources) > 0 && !errors.Is(err, ErrBadInput):
		res.Outcome, res.Reason = verdict.Inconclusive, "Nothing could run: "+strings.TrimSuffix(err.Error(), ".")+"."
		if candidates := reported.Candidates(r.facts, nil); len(candidates) > 0 {
			res.Scenario, res.Assumptions = &candidates[0].Scenario, candidates[0].Assumptions
		}
	default:
		return Result{}, asInput(err)
	}
	return res, nil
}
