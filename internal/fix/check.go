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
	// NotFixed means that the build is said to fix the bug, and is still affected.
	NotFixed      Change = "not_fixed"
	NowFixed      Change = "fixed"
	StillGood     Change = "still_good"
	StillAffected Change = "still_affected"
	// NotCompared means that the release or the build has no verdict.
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

// failure returns the command that failed through the fault of the provider or the engine. A run that hit a limit or a gap in the
// simulator, or that is flaky, has no such failure.
func (t Trial) failure() (record.Command, bool) {
	if len(t.Run.Steps) == 0 || t.Run.Stopped != "" || len(t.Run.Gaps()) > 0 || t.Cell.Flaky {
		return record.Command{}, false
	}
	return t.Run.Steps[len(t.Run.Steps)-1].Failure()
}

// Compare says what a local build changes compared with a release, and gives a reason unless both are simply good. named is set if the
// build's author says that it fixes this bug. A known bug fails the check only then.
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
