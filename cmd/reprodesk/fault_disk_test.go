package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// onSmallDisk runs the program where dir is a disk of a set size, which is all that
// bubblewrap does here. mounts are more of its options.
func onSmallDisk(t *testing.T, env []string, dir string, bytes int, mounts []string, args ...string) *exec.Cmd {
	t.Helper()
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		bwrap, err = runnertest.Toolchain(t).Program(t.Context(), "bubblewrap", "bwrap")
		require.NoError(t, err)
	}
	cmd, named := programCommand(t, env), filepath.Join(t.TempDir(), "reprodesk")
	require.NoError(t, os.Symlink(cmd.Path, named))
	cmd.Env = append(cmd.Env, "PATH="+strings.Join([]string{filepath.Dir(named), filepath.Dir(bwrap), os.Getenv("PATH")}, ":"))
	cmd.Path = bwrap
	cmd.Args = slices.Concat([]string{
		bwrap, "--dev-bind", "/", "/", "--size", strconv.Itoa(bytes), "--tmpfs", dir,
	}, mounts, []string{"reprodesk"}, args)
	return cmd
}

func TestAFullDiskIsNoVerdict(t *testing.T) {
	cache, scratch := t.TempDir(), storetest.DataDir(t)
	env := append(twoBuildMirror(t), "REPRODESK_CACHE_DIR="+cache, "TMPDIR="+scratch)
	withCacheOf := func(bytes int) (string, error) {
		printed, err := onSmallDisk(t, env, cache, bytes, nil, "reproduce",
			"samples/random-bcrypt-long-password.md", "--versions", "3.5.0", "--json").CombinedOutput()
		requireGone(t, nil, scratch)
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

// smallServer is a server whose own Postgres lies on a small disk.
type smallServer struct {
	*program
	// pid is the server's, below bubblewrap.
	pid     int
	url     string
	ballast string
}

func startSmallServer(t *testing.T, env []string) *smallServer {
	const nobody = 65534 // Root takes this name inside, as Postgres refuses root.
	data, socket := storetest.DataDir(t), storetest.DataDir(t)
	user := strconv.Itoa(cmp.Or(os.Geteuid(), nobody))
	mounts := []string{"--bind", socket, filepath.Join(data, "socket"), "--unshare-user", "--uid", user, "--cap-drop", "ALL"}
	s := &smallServer{
		program: startCommand(t,
			onSmallDisk(t, env, data, 150<<20, mounts, "serve", "--addr", "127.0.0.1:0", "--no-workers", "--data-dir", data)),
		url: "postgres:///postgres?user=reprodesk&host=" + socket,
	}
	s.until("the server's start", func() bool {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.cmd.Process.Pid))
		_, err := fmt.Sscan(string(children), &s.pid)
		return err == nil
	})
	t.Cleanup(s.end)
	s.address()
	s.ballast = fmt.Sprintf("/proc/%d/root%s/ballast", s.pid, data)
	return s
}

// end signals the server itself: bubblewrap would pass nothing on.
func (s *smallServer) end() {
	select {
	case <-s.ended:
	default:
		_ = syscall.Kill(s.pid, syscall.SIGTERM)
		<-s.ended
	}
}

func (s *smallServer) fill() {
	file, err := os.OpenFile(s.ballast, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	require.NoError(s.t, err)
	defer file.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	require.ErrorIs(s.t, err, syscall.ENOSPC)
}

func TestNothingIsLostToAFullDiskUnderPostgres(t *testing.T) {
	ctx, fake, scratch := t.Context(), githubtest.New(t), storetest.DataDir(t)
	repo := fake.Repository("hashicorp/terraform-provider-random")
	env := append(twoBuildMirror(t), "REPRODESK_WEBHOOK_SECRET=secret",
		"REPRODESK_GITHUB_TOKEN=", "REPRODESK_GITHUB_URL="+fake.URL, "TMPDIR="+scratch)
	server := startSmallServer(t, env)
	env = append(env, "DATABASE_URL="+server.url)
	token, err := programCommand(t, env, "token", "create", "maintainer", "--scope", "triage").Output()
	require.NoError(t, err)
	db, err := store.Connect(ctx, server.url)
	require.NoError(t, err)
	defer db.Close()
	// The notes go on an issue of their own, whose row no job holds.
	_, err = ingest.Import(ctx, db, thread.Thread{Title: "Notes", Posts: []thread.Post{{}}}, ingest.Options{Hold: true})
	require.NoError(t, err)
	count, issue := counter(t, db), gistReport(fake, repo)

	acknowledged := func(request *http.Request) bool {
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.NotEqual(t, 4, response.StatusCode/100, "the fault is not the sender's")
		return response.StatusCode/100 == 2
	}
	deliver := func(kind string, e github.Event) bool {
		return acknowledged(githubtest.Delivery(t, server.address()+"/webhooks/github", "secret", kind, repo.Payload(t, e)))
	}
	// write sends a comment and a note, and keeps where to find each that is acknowledged.
	var kept []string
	write := func() (taken int) {
		before, text := len(kept), "Thanks. "+rand.Text()+strings.Repeat(" and", 400)
		if deliver("issue_comment", github.Event{Action: "created", Issue: issue, Comment: repo.Comment(issue, "reporter", text)}) {
			kept = append(kept, "comments WHERE body = '"+text+"'")
		}
		note, err := http.NewRequestWithContext(ctx, http.MethodPost, server.address()+"/api/v1/issues/1/notes",
			strings.NewReader(fmt.Sprintf(`{"text": %q}`, text)))
		require.NoError(t, err)
		note.Header = http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(token))}, "Content-Type": {"application/json"}}
		if acknowledged(note) {
			kept = append(kept, "notes WHERE text = '"+text+"'")
		}
		return len(kept) - before
	}

	// The disk fills between a job's runs and the storing of its result.
	gate, err := db.Pool.Begin(ctx)
	require.NoError(t, err)
	defer func() { _ = gate.Rollback(ctx) }()
	_, err = gate.Exec(ctx, "LOCK runs IN EXCLUSIVE MODE")
	require.NoError(t, err)
	require.True(t, deliver("issues", github.Event{Action: "opened", Issue: issue}))
	require.Equal(t, 2, write())
	worker, processes := startProgram(t, env, "worker"), map[int]string{}
	worker.until("the job's result", func() bool {
		maps.Copy(processes, runnertest.Below(worker.cmd.Process.Pid))
		return count("SELECT count(*) FROM pg_locks WHERE relation = 'runs'::regclass AND mode = 'RowExclusiveLock' AND NOT granted") > 0
	})
	server.fill()
	require.NoError(t, gate.Rollback(ctx))
	worker.until("the result's failure", func() bool { return strings.Contains(worker.printed(), "a job waits for the database") })
	// Tables take rows for as long as their pages have room.
	server.until("refusals", func() bool { return write() == 0 })

	// With no room for its log, Postgres crashes, and cannot start.
	server.until("Postgres's end", func() bool {
		_, _ = db.Pool.Exec(ctx, "SELECT pg_switch_wal(), pg_logical_emit_message(true, 'test', 'test')")
		return strings.Contains(server.printed(), "Postgres stopped")
	})
	write() // Postgres may be up for a moment between its tries, and must then keep what it takes.

	require.NoError(t, os.Remove(server.ballast))
	server.until("Postgres's return", func() bool { return count("SELECT 1") == 1 })
	server.until("the server's return", func() bool { return write() == 2 })
	requireReproduced(worker, count)
	for _, row := range kept {
		require.Equal(t, 1, count("SELECT count(*) FROM "+row), "%.70s", row)
	}
	// The opening is ignored if the first comment overtakes it, which brings a newer issue.
	require.Zero(t, count("SELECT count(*) FROM deliveries WHERE state <> 'applied' AND NOT (state = 'ignored' AND event = 'issues')"))

	maps.Copy(processes, runnertest.Below(server.pid))
	require.Zero(t, worker.stop(syscall.SIGTERM))
	server.end()
	require.Zero(t, server.cmd.ProcessState.ExitCode())
	requireGone(t, slices.Collect(maps.Keys(processes)), scratch)
}
