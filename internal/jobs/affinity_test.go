package jobs

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func TestAWorkerPrefersTheBuildsThatItHas(t *testing.T) {
	s, ctx, mirror := storetest.New(t), t.Context(), t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(mirror, "acme/widget/1.0.0"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(mirror, "acme/widget/1.0.0/terraform-provider-widget"), nil, 0o755))
	tc, err := toolchain.New(toolchain.Config{Sources: []string{toolchain.Mirror}, Mirror: mirror, CacheDir: t.TempDir()})
	require.NoError(t, err)
	a := &affinity{worker: "this", store: s, toolchain: tc}
	require.NoError(t, s.SetWorkerBuilds(ctx, store.SetWorkerBuildsParams{
		Worker: "other", Builds: []string{"acme/widget 1.0.0", "acme/widget 2.0.0"},
	}))
	reportedOn := func(version string) int64 {
		bug, err := s.CreateBug(ctx)
		require.NoError(t, err)
		_, err = s.Pool.Exec(ctx, "UPDATE bugs SET provider = 'acme/widget', reported_version = $1 WHERE id = $2", version, bug.ID)
		require.NoError(t, err)
		return bug.ID
	}
	both, theirs, nobodys := reportedOn("1.0.0"), reportedOn("2.0.0"), reportedOn("3.0.0")
	start := time.Now()
	for _, row := range []struct {
		why      string
		bug      int64
		priority workflow.Priority
		at       time.Duration
		passes   bool
	}{
		{"it has the build", both, workflow.ForRelease, 0, false},
		{"somebody has to download it", nobodys, workflow.ForRelease, 0, false},
		{"a person waits", theirs, workflow.ForPerson, 0, false},
		{"the other has it", theirs, workflow.ForRelease, 0, true},
		{"still", theirs, workflow.ForRelease, patience - time.Second, true},
		{"the other is evidently busy", theirs, workflow.ForRelease, patience, false},
		{"the next job starts anew", theirs, workflow.ForBacklog, patience, true},
		{"and so does one after a pause", theirs, workflow.ForBacklog, time.Hour, true},
	} {
		require.Equal(t, row.passes, a.passes(ctx, row.bug, row.priority, start.Add(row.at)), row.why)
	}
	_, err = s.Pool.Exec(ctx, "UPDATE worker_builds SET seen_at = now() - interval '2 minutes'")
	require.NoError(t, err)
	require.False(t, a.passes(ctx, theirs, workflow.ForRelease, start.Add(time.Hour)), "the other has died")
}
