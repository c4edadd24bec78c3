package reproduce

import (
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Result is all that a job found.
type Result struct {
	Outcome verdict.Outcome
	// Reason says why, in words that a person can act on.
	Reason string
	Facts  report.Report
	// Scenario is the delivered one. It is nil where none could be drafted.
	Scenario *scenario.Scenario
	// Unreduced is the scenario before reduction, where reduction changed it.
	Unreduced *scenario.Scenario
	// Minimal is set when reduction finished: no single part can be removed.
	Minimal     bool
	Assumptions []scenario.Assumption
	Versions    verdict.Strip
	// Runs are those of Scenario, by version and attempt.
	Runs []Judged
	// Values are what came out, as "address.attribute = value", where the outcome is NeedsAssertion.
	Values []string
	// ClaimedFixedIn is the version that the thread says has the fix.
	ClaimedFixedIn string
}

// Judged is a run with its verdict.
type Judged struct {
	Run     record.Run
	Verdict verdict.Verdict
	// Recalled marks a run that came from Options.Memory.
	Recalled bool
}
