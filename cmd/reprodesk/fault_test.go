package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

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

// process returns the name and parent of a process that is alive.
func process(pid int) (name string, parent int, alive bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // It may have ended.
	_, rest, _ := strings.Cut(string(stat), "(")
	name, rest, _ = strings.Cut(rest, ") ")
	var state string
	_, err := fmt.Sscan(rest, &state, &parent)
	return name, parent, err == nil && state != "Z"
}

// engines returns the engine processes below the program, each with all between the two.
func (p *program) engines() (found []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if name, _, _ := process(pid); name != "tofu" {
			continue
		}
		var line []int
		for ; pid > 1 && pid != p.cmd.Process.Pid; _, pid, _ = process(pid) {
			line = append(line, pid)
		}
		if pid > 1 {
			found = append(found, line...)
		}
	}
	return found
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

	first, inside := startProgram(t, env, "worker"), []int(nil)
	first.until("a run", func() bool { inside = first.engines(); return len(inside) > 0 })
	first.stop(os.Kill)

	second := startProgram(t, env, "worker")
	second.until("the end of the first worker's sandbox", func() bool {
		for _, pid := range inside {
			if _, _, alive := process(pid); alive {
				return false
			}
		}
		return true
	})
	second.until("the same job", func() bool { return len(second.engines()) > 0 })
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
	defer postgres.Close()
	db, err := store.Open(t.Context(), postgres.URL("postgres"))
	require.NoError(t, err)
	defer db.Close()
	count := func(sql string) (n int) {
		require.NoError(t, db.Pool.QueryRow(t.Context(), sql).Scan(&n))
		return n
	}
	second.until("an empty queue", func() bool {
		time.Sleep(200 * time.Millisecond)
		return count("SELECT count(*) FROM river_job WHERE queue = '"+store.SandboxQueue+"' AND state <> 'completed'") == 0
	})
	require.Equal(t, 1, count("SELECT count(*) FROM bugs WHERE work = 'idle' AND outcome = 'reproduced' AND fixed_in = '3.5.1'"))
	require.Equal(t, 4, count("SELECT count(*) FROM runs"), "each of the two builds is a boundary, and is run twice")
	require.Zero(t, count("SELECT count(*) FROM verdicts WHERE verdict::text LIKE '%untestable%'"))

	require.Zero(t, second.stop(syscall.SIGTERM))
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestAFullDiskIsNoVerdict(t *testing.T) {
	env, cache := twoBuildMirror(t), t.TempDir()
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		bwrap, err = runnertest.Toolchain(t).Program(t.Context(), "bubblewrap", "bwrap")
		require.NoError(t, err)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	named := filepath.Join(t.TempDir(), "reprodesk")
	require.NoError(t, os.Symlink(self, named))
	// bubblewrap here only gives the program a cache folder of a set size.
	withCacheOf := func(bytes int) (string, error) {
		cmd := exec.CommandContext(t.Context(), bwrap, "--dev-bind", "/", "/", "--size", strconv.Itoa(bytes), "--tmpfs", cache,
			"reprodesk", "reproduce", "samples/random-bcrypt-long-password.md", "--versions", "3.5.0", "--json")
		cmd.Env = append(env, "REPRODESK_CACHE_DIR="+cache, "PATH="+filepath.Dir(named)+":"+filepath.Dir(bwrap))
		printed, err := cmd.CombinedOutput()
		return string(printed), err
	}
	printed, err := withCacheOf(1 << 20)
	require.Error(t, err)
	require.Contains(t, printed, "no space left on device")
	require.NotContains(t, printed, `"outcome"`)

	printed, err = withCacheOf(1 << 30)
	require.NoError(t, err, printed)
	require.Contains(t, printed, `"outcome": "reproduced"`)
}
