package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/reprodesk/reprodesk/migrations"
)

// SchemaLock is the name under which those who change or copy the schema take turns.
const SchemaLock = "migrations"

// ErrNewerSchema means that a later release has migrated the data.
var ErrNewerSchema = errors.New("it is from a newer release")

// Schema says how far a database is migrated. The zero value is a new database.
type Schema struct {
	// Desk is the last of our migrations, and Queue the last of River's.
	Desk  int64 `json:"desk"`
	Queue int64 `json:"queue"`
}

func (s Schema) String() string { return fmt.Sprintf("%d.%d", s.Desk, s.Queue) }

// After reports whether s has a migration that other lacks.
func (s Schema) After(other Schema) bool { return s.Desk > other.Desk || s.Queue > other.Queue }

// Check refuses a schema that this release would misread or damage.
func (s Schema) Check() error {
	if s.After(NewestSchema()) {
		return fmt.Errorf("%w, with schema %s where this one knows up to %s: upgrade Reprodesk", ErrNewerSchema, s, NewestSchema())
	}
	return nil
}

// NewestSchema returns the schema that this release works on.
var NewestSchema = sync.OnceValue(func() (newest Schema) {
	// Both sets of migrations are embedded, so reading them cannot fail.
	names, _ := fs.Glob(migrations.Files, "*.sql")
	newest.Desk, _ = goose.NumericComponent(names[len(names)-1])
	queue, _ := rivermigrate.New(riverpgxv5.New(nil), nil)
	all := queue.AllVersions()
	newest.Queue = int64(all[len(all)-1].Version)
	return newest
})

// Schema returns the database's schema, and changes nothing.
func (q *Queries) Schema(ctx context.Context) (schema Schema, err error) {
	last := func(table, column string, into *int64) error {
		var exists bool
		if err := q.db.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", table).Scan(&exists); err != nil || !exists {
			return err
		}
		return q.db.QueryRow(ctx, "SELECT coalesce(max("+column+"), 0) FROM "+table).Scan(into)
	}
	if err = last("goose_db_version", "version_id", &schema.Desk); err == nil {
		err = last("river_migration", "version", &schema.Queue)
	}
	if err != nil {
		return Schema{}, fmt.Errorf("reading the database's schema: %w", err)
	}
	return schema, nil
}

// Migrate applies River's migrations and ours, up to those of target. Commands
// that start together take turns. A newer database is refused untouched.
func (s *Store) Migrate(ctx context.Context, target Schema) error {
	// Most starts have nothing to do, and need not wait for a backup to end.
	if current, err := s.Schema(ctx); err == nil && current == target {
		return nil
	}
	return s.InTx(ctx, func(turn *Tx) error {
		if err := turn.Serialize(ctx, SchemaLock); err != nil {
			return err
		}
		// This is read outside the transaction, whose lock on River's table would block River's own migrations.
		current, err := s.Schema(ctx)
		if err != nil {
			return err
		}
		if err := current.Check(); err != nil {
			return fmt.Errorf("the database was left as it is, since %w", err)
		}
		if err := s.migrateQueue(ctx, target.Queue); err != nil {
			return fmt.Errorf("making the job queue's tables: %w", err)
		}
		if err := s.migrateDesk(ctx, target.Desk); err != nil {
			return fmt.Errorf("bringing the database's schema up to date: %w", err)
		}
		return nil
	})
}

func (s *Store) migrateQueue(ctx context.Context, target int64) error {
	queue, err := rivermigrate.New(riverpgxv5.New(s.Pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: int(target)})
	}
	return err
}

func (s *Store) migrateDesk(ctx context.Context, target int64) error {
	db := stdlib.OpenDBFromPool(s.Pool)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files)
	if err == nil {
		_, err = provider.UpTo(ctx, target)
	}
	return err
}
