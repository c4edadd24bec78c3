package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// twoBuildMirror returns the settings of a mirror with the engine, and the last
// bad and first good build of the long-password bug. Two keep a bisection short.
func twoBuildMirror(t *testing.T) []string {
	t.Helper()
	mirror, tc := t.TempDir(), runnertest.Toolchain(t)
	runnertest.Runner(t) // This fetches bubblewrap, which no mirror has.
	engine, err := tc.Engine(t.Context(), record.Tofu)
	require.NoError(t, err)
	t.Cleanup(engine.Release)
	links := map[string]string{"tofu/" + engine.Version + "/tofu": engine.Path}
	for _, v := range []string{"3.5.0", "3.5.1"} {
		lease, err := tc.Provider(t.Context(), record.Tofu, "hashicorp/random", v)
		require.NoError(t, err)
		t.Cleanup(lease.Release)
		links["hashicorp/random/"+v+"/terraform-provider-random"] = lease.Path
	}
	for name, target := range links {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(mirror, name)), 0o755))
		require.NoError(t, os.Symlink(target, filepath.Join(mirror, name)))
	}
	return []string{"REPRODESK_SOURCES=mirror", "REPRODESK_MIRROR=" + mirror}
}

// midRun waits until an engine runs below the program, and returns all that then does.
func (p *program) midRun() []int {
	var below map[int]string
	p.until("a run", func() bool {
		below = runnertest.Below(p.cmd.Process.Pid)
		return slices.Contains(slices.Collect(maps.Values(below)), "tofu")
	})
	return slices.Collect(maps.Keys(below))
}

// requireGone waits for the end of the processes, and finds nothing in the scratch folder.
func requireGone(t *testing.T, pids []int, scratch string) {
	t.Helper()
	require.Eventually(t, func() bool { return !slices.ContainsFunc(pids, runnertest.Alive) },
		patience, 50*time.Millisecond, "a process is left behind")
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	require.Empty(t, left)
}

// counter returns a function that asks for one number. While Postgres is down, that is -1.
func counter(t *testing.T, db *store.Store) func(sql string) int {
	return func(sql string) (n int) {
		err := db.Pool.QueryRow(t.Context(), sql).Scan(&n)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && !store.IsOutage(err) {
			require.NoError(t, refusal)
		} else if err != nil {
			return -1
		}
		return n
	}
}

// requireReproduced waits for an empty queue, and finds the one report's right result.
func requireReproduced(worker *program, count func(string) int) {
	t := worker.t
	t.Helper()
	worker.until("an empty queue", func() bool {
		time.Sleep(200 * time.Millisecond)
		// The periodic jobs have one attempt, and never end coming.
		return count("SELECT count(*) FROM river_job WHERE max_attempts > 1 AND state <> 'completed'") == 0
	})
	require.Equal(t, 1, count("SELECT count(*) FROM bugs WHERE work = 'idle' AND outcome = 'reproduced' AND fixed_in = '3.5.1'"))
	require.Equal(t, 4, count("SELECT count(*) FROM runs"), "each of the two builds is a boundary, and is run twice")
	require.Zero(t, count("SELECT count(*) FROM verdicts WHERE verdict::text LIKE '%untestable%'"))
}

func TestADeliverySurvivesTheKillOfServerWorkerAndPostgres(t *testing.T) {
	fake, data, scratch := githubtest.New(t), storetest.DataDir(t), storetest.DataDir(t)
	repo := fake.Repository("hashicorp/terraform-provider-random")
	env := append(twoBuildMirror(t), "REPRODESK_WEBHOOK_SECRET=secret", "REPRODESK_GITHUB_TOKEN=",
		"REPRODESK_GITHUB_URL="+fake.URL, "REPRODESK_DATA_DIR="+data, "TMPDIR="+scratch)

	server := startProgram(t, env, "serve", "--addr", "127.0.0.1:0", "--no-workers")
	payload := repo.Payload(t, github.Event{Action: "opened", Issue: gistReport(fake, repo)})
	response, err := http.DefaultClient.Do(githubtest.Delivery(t, server.address()+"/webhooks/github", "secret", "issues", payload))
	require.NoError(t, err)
	server.stop(os.Kill)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusAccepted, response.StatusCode)

	first := startProgram(t, env, "worker")
	processes := first.midRun()
	first.stop(os.Kill)

	second := startProgram(t, env, "worker")
	processes = append(processes, second.midRun()...)
	pidFile, err := os.ReadFile(filepath.Join(data, "postgres", "postmaster.pid"))
	require.NoError(t, err)
	var postmaster int
	_, err = fmt.Sscan(string(pidFile), &postmaster)
	require.NoError(t, err)
	require.Greater(t, postmaster, 1)
	require.NoError(t, syscall.Kill(postmaster, syscall.SIGKILL))
	second.until("Postgres's restart", func() bool { return strings.Contains(second.printed(), "Postgres stopped and was started again") })

	postgres, err := localpg.Start(t.Context(), localpg.Config{Dir: data, Install: storetest.Install})
	require.NoError(t, err)
	leave := sync.OnceValue(postgres.Close)
	defer func() { _ = leave() }()
	db, err := store.Open(t.Context(), postgres.URL("postgres"))
	require.NoError(t, err)
	defer db.Close()
	requireReproduced(second, counter(t, db))

	processes = slices.AppendSeq(processes, maps.Keys(runnertest.Below(second.cmd.Process.Pid)))
	require.Zero(t, second.stop(syscall.SIGTERM))
	require.NoError(t, leave())
	requireGone(t, processes, scratch)
}
