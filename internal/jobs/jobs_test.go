package jobs

import (
	"context"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/track"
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

type probeArgs struct{}

func (probeArgs) Kind() string { return "probe" }

func TestAHostWithNoSandboxLeavesScenariosToOthers(t *testing.T) {
	s := storetest.New(t)
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	stored, err := ingest.Import(ctx, s, thread.Thread{Title: "It crashes", Posts: []thread.Post{{Text: "panic: no"}}}, ingest.Options{})
	require.NoError(t, err)
	require.True(t, stored.Queued)
	require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error { return tx.Enqueue(ctx, probeArgs{}, nil) }))
	probe := river.WorkFunc(func(context.Context, *river.Job[probeArgs]) error {
		stop()
		return nil
	})
	require.NoError(t, Run(ctx, Config{Tracker: &track.Tracker{Store: s}, Register: func(w *river.Workers) { river.AddWorker(w, probe) }}))
	var tried []string
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT array_agg(kind) FROM river_job WHERE attempt > 0").Scan(&tried))
	require.Contains(t, tried, "probe")
	require.NotContains(t, tried, "reproduce")
}
