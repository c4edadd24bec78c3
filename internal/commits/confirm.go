package commits

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Confirm takes a probe's finding on the head through the loop, as if a report had led to it: it is run anew, reduced and measured.
func (j Job) Confirm(ctx context.Context, found scenario.Candidate, base, head string) (conclude.Case, error) {
	b := j.bench(base, head)
	b.Report = report.Report{Provider: j.Provider, ReportedVersion: head, Symptom: found.Scenario.Symptom}
	return reproduce.Advance(ctx, conclude.Case{Report: b.Report}, []draft.Drafter{given{found}}, b)
}

// given is the drafter of one candidate that is known already.
type given struct{ scenario.Candidate }

// Draft implements draft.Drafter.
func (g given) Draft(ctx context.Context, b *lab.Bench, _ []draft.Attempt) (draft.Found, error) {
	if err := b.ChooseVersions(ctx, false); err != nil {
		return draft.Found{}, err
	}
	head := b.Report.ReportedVersion
	a := draft.Attempt{Candidate: g.Candidate, WrittenFor: head, Version: head}
	a.Scenario, _ = lab.Flatten(a.Scenario, head)
	a.Ported = a.Scenario
	var err error
	a.Judged, err = b.Judge(ctx, a.Scenario, head, 1)
	return draft.Found{Attempts: []draft.Attempt{a}}, err
}
