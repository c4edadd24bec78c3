package pages

import (
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
)

var nextSteps = map[store.Queue]string{
	store.QueueNew:            "This report has not been run.",
	store.QueueRegressed:      "Reopen the issue, and look at what changed in the release that broke it again.",
	store.QueueStillFailing:   "Tell the fix's author that this scenario still fails, and keep the issue open.",
	store.QueueReproduced:     "Write a fix, and try your build on this scenario with `reprodesk run --provider-binary`.",
	store.QueueReadyToClose:   "Close the issue, and tell the reporter which release to take.",
	store.QueueNeedsInfo:      "Ask the reporter for what is missing. An answer in the thread is run by itself.",
	store.QueueNeedsAssertion: "Say what holds on a healthy build, as an HCL condition over the state.",
	store.QueueInconclusive:   "Read the output below. Correct the scenario, or run it on a real account and upload the record.",
	store.QueueNotReproduced:  "Ask the reporter what differs from the config below.",
	store.QueueRuled:          "Nothing. New releases do not run it.",
}

// whatNext is the one thing to do about the issue, or "".
func (v issueView) whatNext() string {
	if v.Bug.Outcome == "" && v.Bug.Work != store.Idle {
		return ""
	}
	if v.Bug.Queue == store.QueueReproduced {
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
	if v.Bug.Queue == store.QueueInconclusive && len(v.Runs) == 0 {
		return "Nothing could be run. Put right what is named above, and choose Run."
	}
	return nextSteps[v.Bug.Queue]
}
