// Package draft holds what all drafters share. A drafter writes candidates for a report and tries them on a bench.
// It may be as bold as it likes, because only the judge and package conclude decide what is true.
package draft

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Drafter looks for a scenario that shows a report's symptom.
type Drafter interface {
	// Draft tries candidates until one shows the symptom or its budget is spent. earlier is what the drafters before it tried.
	Draft(ctx context.Context, b *lab.Bench, earlier []Attempt) (Found, error)
}

// Found is what a drafter's work came to.
type Found struct {
	// Attempts are the candidates that it tried, the most telling first.
	Attempts []Attempt
	// Question is what to ask the reporter if nothing shows the symptom.
	Question string
	// Tried lists what was tried in vain, in a few words each, and Also other faults that showed on the way.
	Tried, Also []string
}

// Attempt is a candidate with its last run.
type Attempt struct {
	scenario.Candidate
	// The candidate's scenario is written for the version WrittenFor. It ran on Version, in the form Ported.
	WrittenFor, Version string
	Ported              scenario.Scenario
	verdict.Judged
}

// Shown reports whether the attempt reproduces the report.
func (a Attempt) Shown() bool {
	return a.Verdict.Kind == verdict.Affected && len(a.Caveats.Against(scenario.ProofOfBug)) == 0
}
