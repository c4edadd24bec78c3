package store_test

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// noise is text that does not compress by itself.
func noise(words int) string {
	var text strings.Builder
	for range words {
		text.WriteString(rand.Text())
	}
	return text.String()
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func runWith(hash, version, output string, evidence record.Evidence) record.Run {
	return record.Run{
		Scenario: hash, Attempt: 1, Evidence: evidence, Provider: record.Build{Version: version}, Steps: []record.Step{
			{Commands: []record.Command{{Output: output}}},
		},
	}
}

func saveAll(t *testing.T, s *store.Store, bugID int64, runs ...record.Run) {
	for _, run := range runs {
		require.NoError(t, s.InTx(t.Context(), func(tx *store.Tx) error { return tx.SaveRun(t.Context(), bugID, run, verdict.Verdict{}, "") }))
	}
}

func TestWhatRunsShareIsStoredOnce(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	// Affected and healthy builds print two different things, each with ids of its own.
	shapes := []string{noise(8000), noise(8000)}
	var runs []record.Run
	for i := range 20 {
		shape := shapes[i%2]
		runs = append(runs, runWith("hash", rand.Text(), shape[:1000*i]+noise(1)+shape[1000*i:], record.Local))
	}
	saveAll(t, s, bug.ID, runs...)
	var stored int
	require.NoError(t, s.Pool.QueryRow(ctx,
		"SELECT (SELECT sum(length(record)) FROM runs) + (SELECT sum(length(content)) FROM run_bases)").Scan(&stored))
	require.Less(t, stored, 3*len(shapes[0]), "twenty runs take less than three would alone")
	for _, run := range runs {
		_, loaded, err := s.RecallRun(ctx, bug.ID, run)
		require.NoError(t, err)
		require.Equal(t, run, loaded)
	}
	_, err = s.Pool.Exec(ctx, "DELETE FROM bugs")
	require.NoError(t, err, "runs and their bases go with their bug")
}

func TestRetentionKeepsTheEvidenceForEveryCurrentVerdict(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	sc := scenario.Scenario{Format: scenario.Format, Provider: "acme/widget"}
	now, shared := sc.Hash(), noise(100)
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error {
		_, err := tx.AddRevision(ctx, bug.ID, store.Revision{Candidate: scenario.Candidate{Scenario: sc}})
		return err
	}))
	current := runWith(now, "redone", shared+"second", record.Local)
	saveAll(t, s, bug.ID,
		runWith(now, "discarded", shared, record.Local), runWith(now, "redone", shared, record.Local), current,
		runWith("earlier", "earlier", noise(100), record.Local), runWith("earlier", "live", "", record.Live),
		runWith(digestOf("{}"), "proposed", shared, record.Local))
	_, err = s.Pool.Exec(ctx, "INSERT INTO proposals (bug_id, author, note, content) VALUES ($1, 'bot', '', '{}')", bug.ID)
	require.NoError(t, err)
	_, err = s.DiscardRuns(ctx, store.DiscardRunsParams{BugID: bug.ID, Version: "discarded", DiscardedBy: "maintainer"})
	require.NoError(t, err)
	left := func(work workflow.Work, before time.Time) (versions string) {
		_, err := s.Pool.Exec(ctx, "UPDATE bugs SET revision = 1, work = $1", work)
		require.NoError(t, err)
		_, err = s.DropRunsBefore(ctx, before)
		require.NoError(t, err)
		require.NoError(t, s.Pool.QueryRow(ctx,
			"SELECT string_agg(version, ' ' ORDER BY id) || ', ' || (SELECT count(*) FROM run_bases) FROM runs").Scan(&versions))
		return versions
	}
	const all = "discarded redone redone earlier live proposed, 3"
	require.Equal(t, all, left(workflow.Idle, time.Now().Add(-time.Hour)), "they are young")
	require.Equal(t, all, left(workflow.Running, time.Now().Add(time.Hour)), "a job may count on them")
	require.Equal(t, "redone live proposed, 2", left(workflow.Idle, time.Now().Add(time.Hour)))
	_, loaded, err := s.RecallRun(ctx, bug.ID, current)
	require.NoError(t, err)
	require.Equal(t, current, loaded, "the run that its base was made of is gone")
}
