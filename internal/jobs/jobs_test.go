package jobs

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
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
		VALUES ('kept', '{}', 3, 'running', '{killed,alive}'), ('rescued', '{}', 3, 'running', '{alive,killed}'),
			('own', '{}', 3, 'running', '{me}')`)
	require.NoError(t, err)
	require.NoError(t, me.RescueJobs(ctx, nil))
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
	stored, err := ingest.Import(t.Context(), s, thread.Thread{
		Title: "It crashes", Posts: []thread.Post{{Text: "panic: no"}},
	}, ingest.Options{})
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
	require.NoError(t, s.InTx(t.Context(), func(tx *store.Tx) error {
		return tx.Enqueue(t.Context(), store.ReadArgs{IssueIDs: []int64{1}}, nil)
	}))
	startWorkers(t, Config{Tracker: &work.Worker{Store: s}, Syncer: &githubsync.Syncer{Store: s}})
	until(t, s, "SELECT FROM river_job WHERE kind = 'read' AND attempted_at IS NOT NULL AND state <> 'running'")
	require.NoError(t, s.Pool.QueryRow(t.Context(),
		"SELECT FROM river_job WHERE kind = 'read' AND state = 'scheduled' AND attempt = 0").Scan())
}

// Postgres commits a fetch, and dies before its answer reaches the worker, which lives on.
func TestAJobWhoseFetchWasLostIsRescuedByItsOwnWorker(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	_, err := s.Pool.Exec(ctx, `INSERT INTO river_job (kind, args, max_attempts, state, attempted_by, attempted_at)
		SELECT kind, '{}', 3, 'running', '{me}', now() - age::interval
		FROM (VALUES ('running', '1 hour'), ('lost', '2 minutes'), ('about to start', '1 second')) jobs(kind, age)`)
	require.NoError(t, err)
	r := &rescuer{store: s, worker: "me"}
	require.NoError(t, r.announce(ctx))
	defer r.leave()
	require.NoError(t, r.track(ctx, &rivertype.JobRow{ID: 1}, func(ctx context.Context) error { return r.presence.RescueJobs(ctx, r.jobs()) }))
	var available []string
	require.NoError(t, s.Pool.QueryRow(ctx, "SELECT array_agg(kind) FROM river_job WHERE state = 'available'").Scan(&available))
	require.Equal(t, []string{"lost"}, available)
}

func TestAFailedDownloadIsTriedAgainAfterTheLastAttempt(t *testing.T) {
	s := storetest.New(t)
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	tc, err := toolchain.New(toolchain.Config{
		Sources: []string{toolchain.Registry}, Registries: map[record.Engine]string{record.Tofu: down.URL}, CacheDir: t.TempDir(),
	})
	require.NoError(t, err)
	_, err = s.Pool.Exec(t.Context(), `INSERT INTO bugs (provider, revision) VALUES ('acme/widget', 1);
		INSERT INTO issues (title, body, bug_id) VALUES ('', '', 1);
		INSERT INTO river_job (kind, args, max_attempts, attempt) VALUES ('poll_releases', '{}', 6, 5)`)
	require.NoError(t, err)
	startWorkers(t, Config{Tracker: &work.Worker{Store: s, Toolchain: tc}})
	until(t, s, "SELECT FROM river_job WHERE id = 1 AND attempted_at IS NOT NULL AND state <> 'running'")
	const later = "SELECT FROM river_job WHERE id = 1 AND state = 'scheduled' AND scheduled_at > now() + interval '50 minutes'"
	require.NoError(t, s.Pool.QueryRow(t.Context(), later).Scan())
}
