package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestBadConnectionStringKeepsItsPassword(t *testing.T) {
	_, err := store.Open(t.Context(), "postgres://user:hunter2@host:port/db")
	require.ErrorContains(t, err, "DATABASE_URL")
	require.NotContains(t, err.Error(), "hunter2")
}

func TestTheSchemaTakesEveryStateAndNoOther(t *testing.T) {
	s := storetest.New(t)
	bug, err := s.CreateBug(t.Context())
	require.NoError(t, err)
	for column, states := range map[string]any{
		"queue": workflow.Queues(), "ruling": workflow.Rulings(), "symptom": scenario.Kinds(), "fix_status": fix.Statuses(),
	} {
		set := "UPDATE bugs SET " + column + " = $1 WHERE id = $2"
		for state := range strings.FieldsSeq(strings.Trim(fmt.Sprint(states), "[]")) {
			_, err := s.Pool.Exec(t.Context(), set, state, bug.ID)
			require.NoError(t, err, state)
		}
		_, err := s.Pool.Exec(t.Context(), set, "other", bug.ID)
		require.ErrorContains(t, err, "check constraint")
	}
}

func TestARunIsRecalledOnlyForTheSameWork(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	run := record.Run{
		Scenario: "hash", Attempt: 1, Evidence: record.Local,
		Engine: record.Build{Name: "tofu", Version: "1.0.0", SHA256: "e"}, Provider: record.Build{
			Name: "a/b", Version: "1.0.0", Source: "conda", SHA256: "p",
		},
		Steps: []record.Step{{Commands: []record.Command{{Output: "a NUL: \x00"}}}},
	}
	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error {
		return tx.SaveRun(ctx, bug.ID, run, verdict.Verdict{Kind: verdict.Affected, Reason: "\x00"}, "")
	}))
	same := run
	same.Steps, same.Provider.Source = nil, "mirror"
	_, recalled, err := s.RecallRun(ctx, bug.ID, same)
	require.NoError(t, err)
	require.Equal(t, run, recalled)

	for name, change := range map[string]func(*record.Run){
		"scenario": func(r *record.Run) { r.Scenario = "other" },
		"attempt":  func(r *record.Run) { r.Attempt = 2 },
		"engine":   func(r *record.Run) { r.Engine.SHA256 = "other" },
		"binary":   func(r *record.Run) { r.Provider.SHA256 = "other" },
		"version":  func(r *record.Run) { r.Provider.Version = "2.0.0" },
		"pin":      func(r *record.Run) { r.Others = []record.Build{{Name: "c/d"}} },
	} {
		other := same
		change(&other)
		_, _, err := s.RecallRun(ctx, bug.ID, other)
		require.ErrorIs(t, err, store.ErrNotFound, name)
	}
}
