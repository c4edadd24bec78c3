package work

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestQueue(t *testing.T) {
	reproduced := store.Bug{Outcome: verdict.Reproduced}
	for want, got := range map[workflow.Queue]workflow.Queue{
		workflow.QueueRuled:        queueOf(store.Bug{Ruling: workflow.WontFix}, fix.Summary{Status: fix.Regressed}, true),
		workflow.QueueRegressed:    queueOf(reproduced, fix.Summary{Status: fix.Regressed}, false),
		workflow.QueueStillFailing: queueOf(reproduced, fix.Summary{Status: fix.Contradicted}, false),
		workflow.QueueClosed:       queueOf(reproduced, fix.Summary{Status: fix.Verified, ReadyToClose: true}, false),
		workflow.QueueReadyToClose: queueOf(reproduced, fix.Summary{Status: fix.Verified, ReadyToClose: true}, true),
		workflow.QueueReproduced:   queueOf(reproduced, fix.Summary{Status: fix.Verified}, true),
		workflow.QueueNew:          queueOf(store.Bug{}, fix.Summary{}, true),
	} {
		require.Equal(t, want, got)
	}
}

func TestRank(t *testing.T) {
	rank := func(kind scenario.Kind, outcome verdict.Outcome, status fix.Status, reactions int32) int32 {
		r, _ := rankOf(store.Bug{Symptom: kind, Outcome: outcome}, fix.Summary{Status: status}, fix.Input{}, reactions)
		return r
	}
	require.IsDecreasing(t, []int32{
		rank(scenario.PerpetualDiff, verdict.Reproduced, fix.Regressed, 0),
		rank(scenario.ForcedReplacement, verdict.Reproduced, fix.Affected, 0),
		rank(scenario.Error, verdict.Reproduced, fix.Affected, 10),
		rank(scenario.Error, verdict.Reproduced, fix.Affected, 0),
		rank(scenario.Crash, verdict.Reproduced, fix.Verified, 0),
		rank(scenario.Crash, verdict.NeedsInfo, fix.Unknown, 0),
		rank("", verdict.NotABugReport, fix.Unknown, 500),
	})
	same := claim.Claim{Kind: claim.Affected, Author: "user", Role: claim.User}
	_, reasons := rankOf(store.Bug{}, fix.Summary{Introduced: "in 1.0.0"}, fix.Input{Claims: []claim.Claim{same, same}}, 3)
	require.Equal(t, []string{"Regression", "1 confirmation", "3 reactions"}, reasons)
	require.Len(t, harm, len(scenario.Kinds()))
}
