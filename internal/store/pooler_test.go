package store_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// startPgBouncer puts a real PgBouncer with its default settings before a database, and returns its connection string.
func startPgBouncer(t *testing.T, database string) string {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	program, err := exec.LookPath("pgbouncer")
	if err != nil && os.Getenv("REPRODESK_TEST_PROGRAMS") != "required" {
		t.Skip("there is no pgbouncer, which `make test` installs")
	}
	require.NoError(t, err)
	to, err := pgx.ParseConfig(database)
	require.NoError(t, err)
	dir := storetest.DataDir(t)
	settings := fmt.Sprintf("[databases]\ndesk = host=%s port=%d dbname=%s user=%s\n[pgbouncer]\nunix_socket_dir = %s\nauth_type = any\n",
		to.Host, to.Port, to.Database, to.User, dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(settings), 0o644))
	cmd := exec.Command(program, filepath.Join(dir, "pgbouncer.ini"))
	// It refuses to run as root, and only the owner of Postgres's socket can reach that.
	if socket, err := os.Stat(to.Host); err == nil && os.Geteuid() == 0 {
		owner := socket.Sys().(*syscall.Stat_t)
		require.NoError(t, os.Chown(dir, int(owner.Uid), int(owner.Gid)))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(dir, ".s.PGSQL.6432"))
		return err == nil
	}, time.Minute, 20*time.Millisecond)
	return "host=" + dir + " port=6432 dbname=desk user=any"
}

func TestADeskWorksThroughPgBouncer(t *testing.T) {
	s, err := store.Open(t.Context(), startPgBouncer(t, storetest.Blank(t).Pool.Config().ConnString()))
	require.NoError(t, err)
	defer s.Close()
	require.NoError(t, s.InTx(t.Context(), func(tx *store.Tx) error { return tx.Enqueue(t.Context(), store.TendArgs{}, nil) }))
	var plans string
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SHOW plan_cache_mode").Scan(&plans))
	require.Equal(t, "force_custom_plan", plans)

	unlock, err := s.TryLock(t.Context(), "one")
	require.NoError(t, err)
	defer unlock()
	second, err := s.TryLock(t.Context(), "one")
	require.NoError(t, err)
	require.Nil(t, second)
}

// The locks' own connections are made from the pool's configuration. On a Unix socket Postgres shows these settings as 0.
func TestPostgresIsToldToGiveUpOnADeadHost(t *testing.T) {
	conn, err := pgx.ConnectConfig(t.Context(), storetest.New(t).Pool.Config().ConnConfig)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	var set int
	require.NoError(t, conn.QueryRow(t.Context(),
		"SELECT count(*) FROM pg_settings WHERE name LIKE 'tcp_%' AND source = 'session'").Scan(&set))
	require.Equal(t, 4, set)
}
