package pages

import (
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

var nextSteps = map[workflow.Queue]string{
	workflow.QueueNew:            "This report has not been run.",
	workflow.QueueRegressed:      "Reopen the issue, and look at what changed in the release that broke it again.",
	workflow.QueueStillFailing:   "Tell the fix's author that this scenario still fails, and keep the issue open.",
	workflow.QueueReproduced:     "Write a fix, and try your build on this scenario with `reprodesk run --provider-binary`.",
	workflow.QueueReadyToClose:   "Close the issue, and tell the reporter which release to take.",
	workflow.QueueNeedsInfo:      "Ask the reporter for what is missing. An answer in the thread is run by itself.",
	workflow.QueueNeedsAssertion: "Say what holds on a healthy build, as an HCL condition over the state.",
	workflow.QueueInconclusive:   "Read the output below. Correct the scenario, or run it on a real account and upload the record.",
	workflow.QueueNotReproduced:  "Ask the reporter what differs from the config below.",
	workflow.QueueRuled:          "Nothing. New releases do not run it.",
}

// whatNext is the one thing to do about the issue, or "".
func (v issueView) whatNext() string {
	if v.Bug.Outcome == "" && v.Bug.Work != workflow.Idle {
		return ""
	}
	if v.Bug.Queue == workflow.QueueReproduced {
		switch v.Summary.Status {
		case fix.Verified:
			if release, replaced := replacedIn(v.Bug.Strip); replaced {
				return "Read what " + release + " does instead. If that is meant, close the issue."
			}
			return "Confirm the fix on a real account, or in the changelog, before you close the issue."
		case fix.Claimed, fix.Pending:
			return "Wait for a build with the fix: each new release runs this scenario by itself."
		default:
		}
	}
	if v.Bug.Queue == workflow.QueueInconclusive && len(v.Runs) == 0 {
		return "Nothing could be run. Put right what is named above, and choose Run."
	}
	return nextSteps[v.Bug.Queue]
}
