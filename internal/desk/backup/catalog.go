package backup

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// leftOut are the tables that a backup does not hold. Every other one is found
// in Postgres's catalog, so a new table needs no change here. No trigger fires in a
// restore, so a table that triggers fill does not belong in this list.
var leftOut = []string{
	"goose_db_version", "river_migration", // The manifest records the schema instead.
	"river_leader", "river_queue", "river_notification", "worker_builds", "site", // They describe running processes.
	"sessions", "sign_in_links", "roles", // A copy of the desk must not accept the original's sessions.
}

// jobsTable fills by itself as soon as a worker runs, so its rows are no sign of a desk in use.
const jobsTable = "river_job"

const (
	// A server's own time-outs are meant for pages, and would end a large copy.
	patientSQL = `SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`
	// The rows' text must not depend on a server's settings.
	portableSQL = patientSQL + `; SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
		SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = 'hex'; SET LOCAL extra_float_digits = 3`

	tablesSQL = `SELECT relname::text, array_agg(attname::text ORDER BY attnum), 0::bigint
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> ALL($1)
			AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		GROUP BY relname ORDER BY relname`

	sequencesSQL = `SELECT sequencename::text, last_value FROM pg_sequences
		WHERE schemaname = current_schema() AND last_value IS NOT NULL AND sequencename NOT LIKE 'goose%' ORDER BY 1`

	// guardsSQL lists how to take down and put back each foreign key and trigger. Rows then load
	// in any order and set off nothing, and a key that is put back checks them all.
	guardsSQL = `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
			format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace
		UNION ALL SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
			format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
		FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid WHERE NOT tgisinternal AND relnamespace = current_schema()::regnamespace`
)

func listTables(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	rows, _ := tx.Query(ctx, tablesSQL, leftOut) // Reading the rows returns the error.
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Table])
	if err != nil {
		return nil, fmt.Errorf("listing the tables: %w", err)
	}
	return tables, nil
}

// unguarded runs load with the foreign keys and triggers taken down.
func unguarded(ctx context.Context, tx pgx.Tx, load func() error) error {
	rows, _ := tx.Query(ctx, guardsSQL) // Reading the rows returns the error.
	guards, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Down, Up string }])
	if err != nil {
		return fmt.Errorf("listing the foreign keys: %w", err)
	}
	for _, guard := range guards {
		if _, err := tx.Exec(ctx, guard.Down); err != nil {
			return err
		}
	}
	if err := load(); err != nil {
		return err
	}
	for _, guard := range guards {
		if _, err := tx.Exec(ctx, guard.Up); err != nil {
			return fmt.Errorf("the backup's rows do not fit together: %w", err)
		}
	}
	return nil
}
