package reproduce

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/facts"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Options are the choices for one job. The zero value bisects with OpenTofu.
type Options struct {
	// Provider overrides what the thread or the folder says.
	Provider string
	Engine   record.Engine
	Versions Selection
	// Corrections are laid over the facts that the thread gives.
	Corrections facts.Corrections
	// Assertion makes the symptom a wrong value with this condition.
	Assertion string
	// ProviderBinary is a local build to run beside the selected versions.
	ProviderBinary string
	// Reported is the version that the report names, for a scenario run as it stands.
	Reported string
	// Hints are versions that claims name. Bisection starts from them.
	Hints []string
	// Examples returns the documentation's example for a resource type, or "".
	Examples func(ctx context.Context, resourceType string) string
	// Memory, if set, holds the runs that earlier jobs made.
	Memory Memory
	// Progress, if set, hears of each piece of work, never from two goroutines at once.
	Progress func(Progress)
}

// Selection says which versions get a verdict. With neither All nor List, they
// are chosen by bisection.
type Selection struct {
	All  bool
	List []string
	// Ends runs only the reported and the newest build.
	Ends bool
	// None runs no release, and so only Options.ProviderBinary.
	None bool
	// Floor leaves out older versions, unless List names them.
	Floor string
}

// Memory spares a job the runs that are already known.
type Memory interface {
	// Recall returns the stored run that has want's scenario, builds and attempt.
	// want has no steps.
	Recall(ctx context.Context, want record.Run) (run record.Run, found bool, err error)
}

// Progress is one piece of work that has begun or ended.
type Progress struct {
	Stage Stage
	// Message is a short line for a person.
	Message string
	// Ended is a run that has just ended. It comes alone, with no stage or message.
	Ended *record.Run
	// Cell is set when a version has got its verdict.
	Cell *verdict.Cell
}

// Stage is a part of the job.
type Stage string

// The stages, in order.
const (
	Drafting  Stage = "drafting"
	Trying    Stage = "trying"
	Reducing  Stage = "reducing"
	Measuring Stage = "measuring"
)

// Result is all that a job found.
type Result struct {
	Outcome verdict.Outcome
	// Reason says why, in words that a person can act on.
	Reason string
	Facts  facts.Facts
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
