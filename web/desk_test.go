package web_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/jobs"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Two real builds of hashicorp/random: the first has the bug of the report.
const (
	badBuild  = "3.5.0"
	goodBuild = "3.5.1"
)

// desk is a whole desk with its workers, whose only source of builds is a mirror folder.
type desk struct {
	*visitor
	tracker *work.Worker
	mirror  string
}

func openDesk(t *testing.T) *desk {
	t.Helper()
	runnertest.Runner(t) // fetches bubblewrap where the machine has none
	d := &desk{visitor: visit(t, storetest.New(t)).signIn("maintainer"), mirror: t.TempDir()}
	cfg, err := toolchain.ConfigFromEnv()
	require.NoError(t, err)
	cfg.Sources, cfg.Mirror = []string{toolchain.Mirror}, d.mirror
	tc, err := toolchain.New(cfg)
	require.NoError(t, err)
	engine, err := runnertest.Toolchain(t).Engine(t.Context(), record.Tofu)
	require.NoError(t, err)
	d.serve(engine, "tofu/"+engine.Version+"/tofu")
	r, err := runner.New(t.Context(), tc)
	require.NoError(t, err)
	d.tracker = &work.Worker{Store: d.store, Toolchain: tc, Reproducer: reproduce.New(r)}

	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- jobs.Run(ctx, jobs.Config{Tracker: d.tracker}) }()
	t.Cleanup(func() {
		stop()
		require.NoError(t, <-ended)
	})
	return d
}

func (d *desk) serve(build *toolchain.Lease, name string) {
	d.t.Cleanup(build.Release)
	path := filepath.Join(d.mirror, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(d.t, os.Symlink(build.Path, path))
}

// publish puts a real build into the mirror under a new number.
func (d *desk) publish(build, as string) {
	d.t.Helper()
	lease, err := runnertest.Toolchain(d.t).Provider(d.t.Context(), record.Tofu, "hashicorp/random", build)
	require.NoError(d.t, err)
	d.serve(lease, "hashicorp/random/"+as+"/terraform-provider-random")
}

// settled waits until no job is left, and returns the first bug.
func (d *desk) settled() store.Bug {
	d.t.Helper()
	require.Eventually(d.t, func() bool {
		return d.count("river_job WHERE state IN ('available', 'running')") == 0
	}, 10*time.Minute, 50*time.Millisecond)
	bug, err := d.store.GetBug(d.t.Context(), 1)
	require.NoError(d.t, err)
	require.Equal(d.t, workflow.Idle, bug.Work, bug.Progress)
	return bug
}

func (d *desk) count(rows string) (n int) {
	if err := d.store.Pool.QueryRow(d.t.Context(), "SELECT count(*) FROM "+rows).Scan(&n); err != nil {
		d.t.Error(err)
	}
	return n
}
