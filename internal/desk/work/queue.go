package work

import (
	"math"

	"github.com/dustin/go-humanize/english"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

var outcomeQueues = map[verdict.Outcome]workflow.Queue{
	"":                     workflow.QueueNew,
	verdict.Reproduced:     workflow.QueueReproduced,
	verdict.NotReproduced:  workflow.QueueNotReproduced,
	verdict.Inconclusive:   workflow.QueueInconclusive,
	verdict.NeedsInfo:      workflow.QueueNeedsInfo,
	verdict.NeedsAssertion: workflow.QueueNeedsAssertion,
	verdict.NotABugReport:  workflow.QueueNotABug,
}

// queueOf brings a closed issue back only where its fix does not hold.
func queueOf(bug store.Bug, summary fix.Summary, open bool) workflow.Queue {
	switch {
	case bug.Ruling != "":
		return workflow.QueueRuled
	case summary.Status == fix.Regressed:
		return workflow.QueueRegressed
	case summary.Status == fix.Contradicted:
		return workflow.QueueStillFailing
	case !open:
		return workflow.QueueClosed
	case summary.ReadyToClose:
		return workflow.QueueReadyToClose
	}
	return outcomeQueues[bug.Outcome]
}

// harm weighs what a symptom does to a user: first what destroys infrastructure
// or loses state, then what goes wrong in silence, then what blocks or annoys.
var harm = map[scenario.Kind]int32{
	scenario.ForcedReplacement: 50, scenario.Crash: 45, scenario.InconsistentResult: 30, scenario.IgnoredChange: 30,
	scenario.WrongValue: 25, scenario.Error: 20, scenario.UnexpectedUpdate: 15, scenario.PerpetualDiff: 15,
}

// rankOf returns how soon a bug deserves a look, and the reasons besides its symptom.
func rankOf(bug store.Bug, summary fix.Summary, in fix.Input, reactions int32) (rank int32, reasons []string) {
	if bug.Ruling != "" || bug.Outcome == verdict.NotABugReport {
		return -1, nil
	}
	rank = harm[bug.Symptom]
	switch summary.Status {
	case fix.Regressed, fix.Contradicted:
		rank += 200
	case fix.Verified:
		rank += 40
	case fix.Claimed, fix.Pending, fix.Affected, fix.Unknown:
		if bug.Outcome == verdict.Reproduced {
			rank += 100
		}
	}
	if summary.Introduced != "" {
		rank, reasons = rank+20, append(reasons, "Regression")
	}
	confirmers := map[string]bool{}
	for _, c := range in.Claims {
		if c.Kind == claim.Affected && c.Role != claim.Reporter && c.About(bug.Provider) {
			confirmers[c.Author] = true
		}
	}
	// Each doubling of voices counts alike, so that a crowd cannot outweigh all else.
	for _, voices := range []struct {
		count int
		noun  string
	}{{len(confirmers), "confirmation"}, {int(reactions), "reaction"}} {
		if voices.count > 0 {
			rank += int32(5 * math.Log2(float64(1+voices.count)))
			reasons = append(reasons, english.Plural(voices.count, voices.noun, ""))
		}
	}
	return rank, reasons
}
