package backup

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/store"
)

const cureInUse = "restore into a new --data-dir or a new database, before anything else opens it"

// Restore fills a database that holds no desk yet, with all rows or none, and
// then brings its schema up to date. A backup cannot know which API tokens were revoked
// after it was made, so all are revoked unless KeepTokens is set.
func (f *File) Restore(ctx context.Context, s *store.Store) error {
	// Check first, so that a desk in use is neither migrated nor locked.
	err := s.InTx(ctx, func(tx *store.Tx) error { return f.checkVacant(ctx, tx) })
	if err == nil {
		err = s.Migrate(ctx, f.Schema)
	}
	if err == nil {
		err = s.InTx(ctx, func(tx *store.Tx) error { return f.fill(ctx, tx) })
	}
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	return s.Migrate(ctx, store.NewestSchema())
}

func (f *File) checkVacant(ctx context.Context, tx *store.Tx) error {
	tables, err := listTables(ctx, tx.Conn)
	if err != nil {
		return err
	}
	for _, table := range tables {
		var used bool
		if err := tx.Conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quoted(table.Name)+")").Scan(&used); err != nil {
			return err
		}
		if used && table.Name != jobsTable {
			return fmt.Errorf("the database is in use, with rows in %s: %s", table.Name, cureInUse)
		}
	}
	schema, err := tx.Schema(ctx)
	if err == nil && schema.After(f.Schema) {
		return fmt.Errorf("the database has schema %s already, and the backup the older %s: %s", schema, f.Schema, cureInUse)
	}
	return err
}

func (f *File) fill(ctx context.Context, tx *store.Tx) error {
	if _, err := tx.Conn.Exec(ctx, portableSQL); err != nil {
		return err
	}
	if err := tx.Serialize(ctx, store.SchemaLock); err != nil {
		return err
	}
	tables, err := listTables(ctx, tx.Conn)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if !slices.ContainsFunc(f.Tables, func(t Table) bool { return t.Name == table.Name }) {
			return fmt.Errorf("the backup lacks the table %s: %s", table.Name, cureInUse)
		}
		if _, err := tx.Conn.Exec(ctx, "LOCK "+quoted(table.Name)); err != nil {
			return err
		}
	}
	if err := f.checkVacant(ctx, tx); err != nil {
		return err
	}
	return unguarded(ctx, tx.Conn, func() error { return f.load(ctx, tx.Conn) })
}

func (f *File) load(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "DELETE FROM "+jobsTable); err != nil {
		return err
	}
	for _, table := range f.Tables {
		err := f.read(table.file(), func(rows io.Reader) error {
			copied, err := tx.Conn().PgConn().CopyFrom(ctx, rows, "COPY "+table.target()+" FROM STDIN")
			if err == nil && copied.RowsAffected() != table.Rows {
				return fmt.Errorf("it has %d rows, and the manifest says %d", copied.RowsAffected(), table.Rows)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("loading %s: %w", table.file(), err)
		}
	}
	if !f.KeepTokens && f.Rows("tokens") > 0 {
		if _, err := tx.Exec(ctx, "UPDATE tokens SET revoked_at = now() WHERE revoked_at IS NULL"); err != nil {
			return fmt.Errorf("revoking the tokens: %w", err)
		}
	}
	for _, sequence := range f.Sequences {
		if _, err := tx.Exec(ctx, "SELECT setval($1::text::regclass, $2)", quoted(sequence.Name), sequence.Last); err != nil {
			return fmt.Errorf("setting %s: %w", sequence.Name, err)
		}
	}
	// With no statistics the first searches would be planned for empty tables.
	for _, table := range f.Tables {
		if _, err := tx.Exec(ctx, "ANALYZE "+quoted(table.Name)); err != nil {
			return err
		}
	}
	return nil
}
