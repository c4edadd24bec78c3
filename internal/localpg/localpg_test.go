//go:build linux

package localpg_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

const patience = 2 * time.Minute

// With HOLD_DATA_DIR set, the test binary is a command that uses that folder until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv("HOLD_DATA_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := localpg.Start(context.Background(), localpg.Config{Dir: dir, Install: storetest.Install})
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL("postgres"))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func hold(t *testing.T, dir string) (kill func(), url string) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "HOLD_DATA_DIR="+dir), os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	url, err = bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return kill, strings.TrimSpace(url)
}

func start(t *testing.T, dir string) *localpg.Server {
	t.Helper()
	server, err := localpg.Start(t.Context(), localpg.Config{Dir: dir, Install: storetest.Install})
	require.NoError(t, err)
	return server
}

func ask(ctx context.Context, url, sql string) (string, error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func answers(t *testing.T, url, sql, want string) {
	t.Helper()
	require.Eventually(t, func() bool {
		got, _ := ask(t.Context(), url, sql)
		return got == want
	}, patience, 20*time.Millisecond, sql)
}

func postmaster(t *testing.T, dir string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "postgres", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	require.NoError(t, err)
	return pid
}

func gone(pid int) bool {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // a zombie's is empty
	return len(line) == 0
}

// The steps share a folder because making one takes seconds.
func TestOneFolderThroughItsLife(t *testing.T) {
	dir := storetest.DataDir(t)
	const read = "SELECT word FROM kept"

	t.Run("a second command shares the server, and keeps it when the first is killed", func(t *testing.T) {
		kill, url := hold(t, dir)
		answers(t, url, "CREATE TABLE kept AS SELECT 'größe' AS word; SELECT upper(word) FROM kept", "GRÖßE")
		answers(t, url, "SHOW listen_addresses", "")
		pid := postmaster(t, dir)
		second := start(t, dir)
		kill()
		answers(t, second.URL("postgres"), read, "größe")
		require.Equal(t, pid, postmaster(t, dir))
		require.NoError(t, second.Close())
		require.True(t, gone(pid), "Postgres outlived its last user")
	})

	t.Run("it stops after kill -9 of its only user", func(t *testing.T) {
		kill, _ := hold(t, dir)
		pid := postmaster(t, dir)
		kill()
		require.Eventually(t, func() bool { return gone(pid) }, patience, 20*time.Millisecond)
	})

	t.Run("it comes back after kill -9 of a busy Postgres", func(t *testing.T) {
		server := start(t, dir)
		url := server.URL("postgres")
		go func() {
			_, _ = ask(t.Context(), url, "SET statement_timeout = '3min'; DO $$ BEGIN LOOP END LOOP; END $$ -- busy")
		}()
		answers(t, url, "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%-- busy'", "1")
		pid := postmaster(t, dir)
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
		answers(t, url, read, "größe")
		require.NotEqual(t, pid, postmaster(t, dir))
		require.NoError(t, server.Close())
	})

	t.Run("a lock file whose pid is somebody else's by now does not block a start", func(t *testing.T) {
		stale := fmt.Sprintf("%d\n%s\n", os.Getpid(), filepath.Join(dir, "postgres"))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres", "postmaster.pid"), []byte(stale), 0o600))
		server := start(t, dir)
		answers(t, server.URL("postgres"), read, "größe")
		require.NoError(t, server.Close())
	})

	t.Run("data of a version that is not installed names that version", func(t *testing.T) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres", "PG_VERSION"), []byte("99\n"), 0o600))
		_, err := localpg.Start(t.Context(), localpg.Config{Dir: dir})
		require.ErrorContains(t, err, "apt-get install postgresql-99")
	})
}

func TestDataDirThatIsAFile(t *testing.T) {
	file := filepath.Join(storetest.DataDir(t), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := localpg.Start(t.Context(), localpg.Config{Dir: file})
	require.ErrorContains(t, err, "choose another with --data-dir")
}
