package jobs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

const ownRule = `rule "widget-size" {
  source   = "A test"
  on       = "Microsoft.Example/widgets/*"
  defaults = { "properties.size" = 1 }
}`

// simulatedBug stores a bug with one run, which leaned on the given rules.
func simulatedBug(t *testing.T, s *store.Store, rules ...record.Rule) int64 {
	ctx, sc := t.Context(), scenario.Scenario{Provider: "hashicorp/azurerm"}
	run := record.Run{
		Scenario: sc.Hash(), Evidence: record.Simulated, Provider: record.Build{Name: sc.Provider, Version: "4.0.0"},
		Steps: []record.Step{{Traffic: []record.Exchange{{URL: "https://management.azure.com/subscriptions", Rules: rules}}}},
	}
	bug, err := s.CreateBug(ctx)
	require.NoError(t, err)
	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error {
		number, err := tx.AddRevision(ctx, bug.ID, store.Revision{Candidate: scenario.Candidate{Scenario: sc}})
		require.NoError(t, err)
		require.NoError(t, tx.SaveRun(ctx, bug.ID, run, verdict.Verdict{Kind: verdict.Affected}, ""))
		cell := verdict.Merge("4.0.0", []verdict.Verdict{{Kind: verdict.Affected}})
		return tx.SetBugResult(ctx, store.SetBugResultParams{ID: bug.ID, Revision: number, Measured: verdict.Strip{cell}})
	}))
	return bug.ID
}

func TestASweepQueuesTheBugsWhoseRulesHaveChanged(t *testing.T) {
	s, ctx, rules := storetest.New(t), t.Context(), t.TempDir()
	t.Setenv("REPRODESK_RULES_DIR", rules)
	outdated, sweep := record.Rule{Name: "generic resources", Digest: "of an earlier release"}, &sweep{tracker: &work.Worker{Store: s}}
	queued := func() (ids []int64) {
		require.NoError(t, s.Pool.QueryRow(ctx, "SELECT array_agg((args ->> 'bug_id')::bigint ORDER BY id) FROM river_job").Scan(&ids))
		return ids
	}
	simulatedBug(t, s)
	first := simulatedBug(t, s, outdated)
	require.NoError(t, sweep.run(ctx, queueStaleArgs{}))
	require.Equal(t, []int64{first}, queued())

	second := simulatedBug(t, s, outdated)
	require.NoError(t, sweep.run(ctx, queueStaleArgs{}))
	require.Equal(t, []int64{first}, queued(), "no rule has changed, so no run is read")

	file := filepath.Join(rules, "own.hcl")
	require.NoError(t, os.WriteFile(file, []byte("rule {"), 0o600))
	require.ErrorContains(t, sweep.run(ctx, queueStaleArgs{}), "own.hcl")
	require.Equal(t, []int64{first}, queued(), "a slip in a rule outdates nothing")

	require.NoError(t, os.WriteFile(file, []byte(ownRule), 0o600))
	require.NoError(t, sweep.run(ctx, queueStaleArgs{}))
	require.Equal(t, []int64{first, second}, queued())
}
