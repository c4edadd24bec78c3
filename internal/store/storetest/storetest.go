// Package storetest gives each test a database of its own in a real Postgres.
// Test binaries share one server, which stops with the last of them.
package storetest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/migrations"
)

// New returns a store with the schema and no rows.
func New(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// URL returns the connection string of a new database with the schema and no rows.
func URL(t testing.TB) string {
	t.Helper()
	return create(t, template())
}

// Blank returns a store whose database has no schema yet.
func Blank(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.Connect(t.Context(), create(t, "template0"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func create(t testing.TB, template string) string {
	t.Helper()
	server, err := start()
	if err != nil {
		t.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	if err := execute(server, "CREATE DATABASE "+name+" TEMPLATE "+template); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := execute(server, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return server.URL(name)
}

// DataDir returns a new data folder that Postgres's own account can reach, as it
// cannot reach t.TempDir when the tests run as root.
func DataDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "reprodesk-data-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Install fetches Postgres from conda-forge, for a machine that has none.
func Install(ctx context.Context, major string) (string, error) {
	cfg, err := toolchain.ConfigFromEnv()
	if err != nil {
		return "", err
	}
	tc, err := toolchain.New(cfg)
	if err != nil {
		return "", err
	}
	return localpg.FromConda(tc.Program)(ctx, major)
}

var start = sync.OnceValues(func() (*localpg.Server, error) {
	ctx := context.Background()
	server, err := localpg.Start(ctx, localpg.Config{Dir: fmt.Sprintf("/tmp/reprodesk-test-postgres-%d", os.Geteuid()), Install: Install})
	if err != nil {
		return nil, err
	}
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	// The lock ends with the connection.
	for _, sql := range []string{"SELECT pg_advisory_lock(1)", "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()"} {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return nil, err
		}
	}
	if err := conn.QueryRow(ctx, "SELECT FROM pg_database WHERE datname = $1", template()).Scan(); !errors.Is(err, pgx.ErrNoRows) {
		return server, err
	}
	return server, makeTemplate(ctx, server)
})

func makeTemplate(ctx context.Context, server *localpg.Server) error {
	if err := execute(server, "DROP DATABASE IF EXISTS draft WITH (FORCE)", "CREATE DATABASE draft"); err != nil {
		return err
	}
	s, err := store.Open(ctx, server.URL("draft"))
	if err != nil {
		return err
	}
	s.Close()
	return execute(server, "ALTER DATABASE draft RENAME TO "+template())
}

// template is named for the migrations, so that a change to them makes a new one.
var template = sync.OnceValue(func() string {
	digest := sha256.New()
	names, _ := fs.Glob(migrations.Files, "*.sql")
	for _, name := range names {
		text, _ := migrations.Files.ReadFile(name)
		digest.Write(text)
	}
	return fmt.Sprintf("template_%x", digest.Sum(nil)[:8])
})

func execute(server *localpg.Server, statements ...string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, sql := range statements {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return fmt.Errorf("%s: %w", sql, err)
		}
	}
	return nil
}
