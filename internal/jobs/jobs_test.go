package jobs

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func TestOnlyAnAbandonedJobIsRescued(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	alive, err := s.Announce(ctx, "alive")
	require.NoError(t, err)
	defer alive.Leave()
	me, err := s.Announce(ctx, "me")
	require.NoError(t, err)
	defer me.Leave()
	_, err = s.Pool.Exec(ctx, `INSERT INTO river_job (kind, args, max_attempts, state, attempted_by)
		VALUES ('kept', '{}', 3, 'running', '{killed,alive}'), ('rescued', '{}', 3, 'running', '{alive,killed}'), ('own', '{}', 3, 'running', '{me}')`)
	require.NoError(t, err)
	require.NoError(t, me.RescueJobs(ctx))
	var available []string
	require.NoError(t, s.Pool.QueryRow(ctx, "SELECT array_agg(kind) FROM river_job WHERE state = 'available'").Scan(&available))
	require.Equal(t, []string{"rescued"}, available)
}

// startWorkers runs the workers until the test ends.
func startWorkers(t *testing.T, cfg Config) {
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- Run(ctx, cfg) }()
	t.Cleanup(func() {
		stop()
		require.NoError(t, <-ended)
	})
}

// until waits for a query to find a row.
func until(t *testing.T, s *store.Store, sql string) {
	t.Helper()
	require.Eventually(t, func() bool { return s.Pool.QueryRow(t.Context(), sql).Scan() == nil }, 5*time.Minute, 50*time.Millisecond, sql)
}

func TestAHostWithNoSandboxLeavesScenariosToOthers(t *testing.T) {
	s := storetest.New(t)
	stored, err := ingest.Import(t.Context(), s, thread.Thread{Title: "It crashes", Posts: []thread.Post{{Text: "panic: no"}}}, ingest.Options{})
	require.NoError(t, err)
	require.True(t, stored.Queued)
	startWorkers(t, Config{Tracker: &work.Worker{Store: s}})
	until(t, s, "SELECT FROM river_job WHERE state = 'completed'")
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT FROM river_job WHERE kind = 'reproduce' AND attempt = 0").Scan())
}

func TestAnOutageUsesUpNoAttempt(t *testing.T) {
	s := storetest.New(t)
	// A trigger answers as Postgres does on a full disk, but leaves River its own table.
	_, err := s.Pool.Exec(t.Context(), `INSERT INTO repositories (name) VALUES ('acme/widget');
		INSERT INTO issues (repository_id, title, body, unread) VALUES (1, 'It crashes', '', true);
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER full_disk BEFORE INSERT ON bugs EXECUTE FUNCTION refuse()`)
	require.NoError(t, err)
	require.NoError(t, s.InTx(t.Context(), func(tx *store.Tx) error { return tx.Enqueue(t.Context(), store.ReadArgs{IssueIDs: []int64{1}}, nil) }))
	startWorkers(t, Config{Tracker: &work.Worker{Store: s}, Syncer: &githubsync.Syncer{Store: s}})
	until(t, s, "SELECT FROM river_job WHERE kind = 'read' AND attempted_at IS NOT NULL AND state <> 'running'")
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT FROM river_job WHERE kind = 'read' AND state = 'scheduled' AND attempt = 0").Scan())
}
