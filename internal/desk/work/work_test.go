package work

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestWhichBuildsAreNewReleases(t *testing.T) {
	known := []store.Release{{Version: "3.9.0", HasBuild: true}, {Version: "4.9.0", HasBuild: true}, {Version: "4.8.1"}}
	for news, want := range map[string]string{
		"4.10.0":            "4.10.0",
		"3.9.1":             "3.9.1", // a backport
		"5.0.0-beta1":       "5.0.0-beta1",
		"4.8.1":             "4.8.1", // announced, and waited for
		"2.0.0 3.1.0 4.1.0": "",      // a source has come into reach
		"4.10.0 4.11.0 4.12.0 4.13.0 4.14.0 4.15.0": "4.11.0 4.12.0 4.13.0 4.14.0 4.15.0",
	} {
		require.Equal(t, want, strings.Join(fresh(strings.Fields(news), known), " "))
	}
	require.Empty(t, fresh([]string{"1.0.0"}, nil), "the first listing")
}

func TestANewVersionRunsBesideItsNeighboursAndABadOne(t *testing.T) {
	cell := func(v string, kind verdict.Kind) verdict.Cell {
		return verdict.Cell{Version: v, Measured: true, Verdict: verdict.Verdict{Kind: kind}}
	}
	strip := verdict.Strip{cell("1.0.0", verdict.Affected), cell("2.0.0", verdict.Affected), cell("3.0.0", verdict.NotAffected),
		cell("4.0.0", verdict.NotAffected)}
	require.Equal(t, []string{"2.0.0", "4.0.0", "5.0.0"}, withNeighbours([]string{"5.0.0"}, strip))
	require.Equal(t, []string{"2.0.0", "3.0.0", "3.1.0", "4.0.0"}, withNeighbours([]string{"3.1.0"}, strip))
	noBuild := verdict.Cell{Version: "2.0.0", Verdict: verdict.Verdict{Kind: verdict.Untestable}}
	require.Equal(t, strip, strip.With(noBuild))
}

func TestOnlyTheRunsThatAChangedRuleTouchesAreStale(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	m := &memory{store: s, bugID: bug.ID}
	const url = "https://management.azure.com/subscriptions/0/resourceGroups/a?api-version=2020-06-01"
	runs := map[string]record.Run{
		"1.0.0": {Evidence: record.Local},
		"2.0.0": {Evidence: record.Simulated},
		"3.0.0": {Evidence: record.Simulated,
			Steps: []record.Step{{Traffic: []record.Exchange{{Method: "GET", URL: url, Rules: []record.Rule{{Name: "gone", Digest: "old"}}}}}}},
		"4.0.0": {Evidence: record.Local, Stopped: "It ran out of time."},
	}
	var measured verdict.Strip
	recalled := map[string]bool{}
	for v, run := range runs {
		run.Scenario, run.Attempt, run.Provider = "hash", 1, record.Build{Name: "hashicorp/azurerm", Version: v}
		require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error { return tx.SaveRun(ctx, bug.ID, run, verdict.Verdict{}, "") }))
		measured = append(measured, verdict.Cell{Version: v, Measured: true})
		_, recalled[v], err = m.Recall(ctx, run)
		require.NoError(t, err)
	}
	require.Equal(t, map[string]bool{"1.0.0": true, "2.0.0": true, "3.0.0": false, "4.0.0": false}, recalled)
	stale, err := m.stale(ctx, "hash", measured)
	require.NoError(t, err)
	require.Equal(t, []string{"3.0.0"}, stale)
}

func TestASupersededJobWritesNothing(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	bugID := queuedBug(t, s)
	tracker, args := &Worker{Store: s}, store.ReproduceArgs{BugID: bugID, Ticket: 1}
	j, err := tracker.load(ctx, args)
	require.NoError(t, err)
	j.Search.Ended = true

	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error { return tx.RequestWork(ctx, bugID, store.Request{Ends: true}) }))
	require.ErrorIs(t, s.InTx(ctx, func(tx *store.Tx) error { return j.save(ctx, tx) }), errSuperseded)
	require.NoError(t, tracker.Reproduce(ctx, args))
	require.NoError(t, tracker.NoteSetback(ctx, args, workflow.Failed, "late"))
	bug, err := s.GetBug(ctx, bugID)
	require.NoError(t, err)
	require.Equal(t, []any{verdict.Outcome(""), workflow.Queued, true, true}, []any{bug.Outcome, bug.Work, bug.Redraft, bug.Bisect})
}

// queuedBug stores an issue whose bug waits for its first job.
func queuedBug(t *testing.T, s *store.Store) int64 {
	ctx := t.Context()
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	issue, err := s.CreateIssue(ctx, store.CreateIssueParams{})
	require.NoError(t, err)
	require.NoError(t, s.SetIssueBug(ctx, store.SetIssueBugParams{ID: issue.ID, BugID: &bug.ID}))
	require.NoError(t, s.SaveReading(ctx, store.SaveReadingParams{IssueID: issue.ID, Facts: report.Report{}, Words: store.Words("")}))
	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error { return tx.RequestWork(ctx, bug.ID, store.Request{Redraft: true}) }))
	return bug.ID
}
