// Package backup copies a desk's database to a file and back.
//
// A backup is a zip: manifest.json, and each table's rows in Postgres's COPY
// format. It holds no SQL. Restoring builds the schema that the manifest names
// from our own migrations, so any later release can read it, into any supported
// Postgres, and neither side needs a pg_dump of the server's version.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Write copies the database as it was at one moment. The desk can go on working.
func Write(ctx context.Context, s *store.Store, release string, w io.Writer) (m Manifest, err error) {
	// This transaction only holds the lock. A snapshot that began before the wait would miss the migration that it waited for.
	err = s.InTx(ctx, func(turn *store.Tx) error {
		if err := turn.Serialize(ctx, store.SchemaLock); err != nil {
			return err
		}
		if _, err := turn.Conn.Exec(ctx, patientSQL); err != nil {
			return err
		}
		return pgx.BeginTxFunc(ctx, s.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
			if m, err = describe(ctx, tx); err != nil {
				return err
			}
			m.Release = release
			return pack(ctx, tx, &m, zip.NewWriter(w))
		})
	})
	if err != nil {
		return Manifest{}, fmt.Errorf("making the backup: %w", err)
	}
	return m, nil
}

func describe(ctx context.Context, tx pgx.Tx) (m Manifest, err error) {
	m = Manifest{Format: format, MadeAt: time.Now().UTC().Truncate(time.Second)}
	if _, err := tx.Exec(ctx, portableSQL); err != nil {
		return m, err
	}
	if m.Schema, err = store.New(tx).Schema(ctx); err != nil {
		return m, err
	}
	if m.Schema.Desk == 0 {
		return m, errors.New("this database holds no desk: check --data-dir or DATABASE_URL")
	}
	if m.Tables, err = listTables(ctx, tx); err != nil {
		return m, err
	}
	rows, _ := tx.Query(ctx, sequencesSQL) // Reading the rows returns the error.
	m.Sequences, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Sequence])
	return m, err
}

func pack(ctx context.Context, tx pgx.Tx, m *Manifest, archive *zip.Writer) error {
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: m.MadeAt})
	}
	for i, table := range m.Tables {
		file, err := create(table.file())
		if err != nil {
			return err
		}
		copied, err := tx.Conn().PgConn().CopyTo(ctx, file, "COPY "+table.target()+" TO STDOUT")
		if err != nil {
			return fmt.Errorf("copying %s: %w", table.Name, err)
		}
		m.Tables[i].Rows = copied.RowsAffected()
	}
	file, err := create(manifestFile)
	if err != nil {
		return err
	}
	enc := json.NewEncoder(file)
	enc.SetIndent("", "  ")
	if err := enc.Encode(m); err != nil {
		return err
	}
	return archive.Close()
}
