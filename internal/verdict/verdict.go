// Package verdict judges a run's record against a scenario's symptom, and reads
// boundaries from the verdicts on many versions. It does no I/O.
//
// A wrong verdict is worse than none: whatever is unclear is Untestable.
package verdict

import (
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Kind is the answer for one run.
type Kind string

// The verdicts.
const (
	Affected    Kind = "affected"
	NotAffected Kind = "not_affected"
	Untestable  Kind = "untestable"
)

// Verdict is the judgement of one run.
type Verdict struct {
	Kind   Kind   `json:"verdict"`
	Reason string `json:"reason"`
	// Evidence is empty where nothing ran.
	Evidence record.Evidence `json:"evidence"`
	// Server names the real server that the run talked to, if any.
	Server string `json:"server,omitempty"`
	// Instead is another symptom that the run showed in place of the reported one. Such a build is neither affected nor healthy.
	Instead scenario.Kind `json:"instead,omitempty"`
	// Assumed marks a verdict that assumes the reported response of the cloud.
	Assumed bool `json:"assumed,omitempty"`
	// NoChange marks an edit that the provider is right to ignore, because both configurations create the same object.
	NoChange bool `json:"no_change,omitempty"`
	// Seen is the symptom as an affected run showed it.
	Seen scenario.Symptom `json:"-"`
}

// Judged is a run with its verdict.
type Judged struct {
	Run     record.Run
	Verdict Verdict
	// Recalled marks a run that was not made now, but taken from an earlier job's stored runs.
	Recalled bool
}

// Outcome is the answer for a whole bug.
type Outcome string

// The outcomes. docs/verdicts.md says when each holds.
const (
	Reproduced     Outcome = "reproduced"
	NotReproduced  Outcome = "not_reproduced"
	Inconclusive   Outcome = "inconclusive"
	NeedsInfo      Outcome = "needs_info"
	NeedsAssertion Outcome = "needs_assertion"
	NotABugReport  Outcome = "not_a_bug_report"
)
