package fix

import (
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Change is what a build that is not released yet does to one scenario.
type Change string

// The changes.
const (
	NewFailure Change = "new_failure"
	// NotFixed is affected, and was named as fixed.
	NotFixed      Change = "not_fixed"
	NowFixed      Change = "fixed"
	StillGood     Change = "still_good"
	StillAffected Change = "still_affected"
	// NotCompared lacks a verdict on one side.
	NotCompared Change = "not_compared"
)

// Fails reports whether the change should stop a pull request.
func (c Change) Fails() bool { return c == NewFailure || c == NotFixed }

// Trial is a scenario's result on one build.
type Trial struct {
	Cell verdict.Cell
	// Run is the last attempt, and empty if there was no build.
	Run record.Run
}

// failure returns the command that the provider or the engine failed by itself.
// A cap, a simulator's gap or a failure that comes and goes is nobody's fault.
func (t Trial) failure() (record.Command, bool) {
	if len(t.Run.Steps) == 0 || t.Run.Stopped != "" || len(t.Run.Gaps()) > 0 || t.Cell.Flaky {
		return record.Command{}, false
	}
	return t.Run.Steps[len(t.Run.Steps)-1].Failure()
}

// Compare says what a local build changes against a release and, unless all is
// as well as it was, why. named is set where the author says that the build fixes
// this bug; no other known bug fails.
func Compare(release, local Trial, named bool) (Change, string) {
	was, now := release.Cell, local.Cell
	before, failedBefore := release.failure()
	after, failsNow := local.failure()
	crashesNow := after.Panic != "" && before.Panic == ""
	switch {
	case bad(now) && good(was):
		return NewFailure, was.Version + " does not have this bug, and this build does. " + now.Reason
	case bad(now) && named:
		return NotFixed, "It is named as fixed, and this build is still affected. " + now.Reason
	case bad(now) && bad(was):
		return StillAffected, "A known bug: " + was.Version + " has it too."
	case was.Kind == verdict.Untestable && !good(now):
		return NotCompared, "There is no verdict on " + was.Version + ". " + was.Reason
	case now.Kind == verdict.Untestable && failsNow && (!failedBefore || crashesNow):
		return NewFailure, "This build fails as " + was.Version + " does not. " + now.Reason
	case now.Kind == verdict.Untestable:
		return NotCompared, "There is no verdict on this build. " + now.Reason
	case good(was) && was.Instead == "" && now.Instead != "":
		return NewFailure, was.Version + " is healthy, and this build shows another symptom. " + now.Reason
	case bad(was):
		return NowFixed, was.Version + " is affected, and this build is not" + note(now.Evidence) + ". " + now.Reason
	case named && good(was):
		return StillGood, "Not affected, but nor is " + was.Version + ": the scenario does not show what this build fixes."
	}
	return StillGood, ""
}
