package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
)

// The desks are copies of one report that was really reproduced, so every row
// has the size and the shape that Reprodesk gives it.
const (
	samples = "cmd/reprodesk/samples/"
	model   = samples + "random-bcrypt-long-password.md"
)

//go:embed model.sql
var modelSQL string

// copies says how each table is multiplied, in order. n counts the issues from 2,
// and m is the model's row. A column that is not named is copied.
var copies = []struct {
	table, rows string
	columns     map[string]string
}{
	// No order goes with a multiple of five, so every page of a list has its share of strips.
	{"bugs", "true", map[string]string{
		"id": "n", "rank": "n::bigint * 7919 % 299", "changed_at": "now() - n::bigint * 104729 % 100000 * interval '1 minute'",
		"resources":  "ARRAY['random_type_' || n % 1000]",
		"symptom":    "(ARRAY['error', 'crash', 'perpetual_diff', 'forced_replacement', 'wrong_value', 'error', 'error'])[n % 7 + 1]",
		"queue":      "CASE WHEN n % 3 > 0 THEN 'closed' WHEN " + reproduced + " THEN m.queue ELSE 'needs_info' END",
		"outcome":    ifReproduced("outcome", "'needs_info'"),
		"revision":   ifReproduced("revision", "0"),
		"measured":   ifReproduced("measured", "'[]'"),
		"strip":      ifReproduced("strip", "'[]'"),
		"sketch":     ifReproduced("sketch", "'[]'"),
		"affected":   ifReproduced("affected", "'{}'"),
		"fix_status": ifReproduced("fix_status", "'unknown'"),
	}},
	{"issues", "true", map[string]string{
		"id": "n", "bug_id": "n", "number": "n", "github_id": "n", "closed": "n % 3 > 0", "reactions": "n % 41",
		"title": "m.title || ' ' || n", "author": "'reporter' || n % 20000", "opened_at": "now() - n * interval '1 hour'",
	}},
	{"comments", "true", map[string]string{"id": "n * 10 + m.id % 10", "issue_id": "n"}},
	{"readings", "true", map[string]string{"issue_id": "n", "words": "m.words || array_to_tsvector(ARRAY['rare' || n % 5000 || 'x'])"}},
	{"scenarios", reproduced, map[string]string{"bug_id": "n"}},
	{"runs", reproduced + " AND m.id <= 10", map[string]string{"id": "n * 100 + m.id", "bug_id": "n"}},
	{"verdicts", reproduced + " AND m.run_id <= 10", map[string]string{"run_id": "n * 100 + m.run_id"}},
	{"events", reproduced, map[string]string{"id": "n * 100 + m.id", "bug_id": "n"}},
}

// reproduced holds for a fifth of the issues, which have ten runs each.
const reproduced = "n % 5 = 0"

func ifReproduced(column, otherwise string) string {
	return "CASE WHEN " + reproduced + " THEN m." + column + " ELSE " + otherwise + " END"
}

// seeded returns the URL of a desk with that many issues, and makes it if need be.
func (b bench) seeded(ctx context.Context, issues int) (string, error) {
	if err := b.database(ctx, "model", "template1", b.reproduceModel); err != nil {
		return "", err
	}
	name := fmt.Sprint("desk_", issues)
	err := b.database(ctx, name, "model", func(ctx context.Context, conn *pgx.Conn, _ string) error { return multiply(ctx, conn, issues) })
	if err != nil {
		return "", err
	}
	return b.postgres.URL(name), keepUp(ctx, b.postgres.URL(name))
}

// keepUp does what a desk's workers and Postgres would have done by now, since the servers that are measured have no workers.
func keepUp(ctx context.Context, url string) error {
	db, err := store.Open(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.RenewCommonWords(ctx, store.CommonFrom); err != nil {
		return err
	}
	_, err = db.Pool.Exec(ctx, "VACUUM ANALYZE reworded, common_words")
	return err
}

// database makes and fills a database, unless it exists. It gets its name once it is whole.
func (b bench) database(ctx context.Context, name, template string, fill func(context.Context, *pgx.Conn, string) error) error {
	admin, err := pgx.Connect(ctx, b.postgres.URL("postgres"))
	if err != nil {
		return err
	}
	defer admin.Close(ctx)
	var exists bool
	if err := admin.QueryRow(ctx, "SELECT count(*) > 0 FROM pg_database WHERE datname = $1", name).Scan(&exists); err != nil || exists {
		return err
	}
	log.Println("making", name)
	if err := execute(ctx, admin, "DROP DATABASE IF EXISTS draft WITH (FORCE)", "CREATE DATABASE draft TEMPLATE "+template); err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, b.postgres.URL("draft"))
	if err != nil {
		return err
	}
	if err := cmp.Or(fill(ctx, conn, b.postgres.URL("draft")), conn.Close(ctx)); err != nil {
		return err
	}
	return execute(ctx, admin, "ALTER DATABASE draft RENAME TO "+name)
}

func (b bench) reproduceModel(ctx context.Context, conn *pgx.Conn, url string) error {
	if err := b.command(ctx, url, "import", "--public", model).Run(); err != nil {
		return fmt.Errorf("importing %s: %w", model, err)
	}
	s, err := b.serve(ctx, url)
	if err != nil {
		return err
	}
	defer s.stop()
	for work, outcome := "", ""; outcome != "reproduced"; time.Sleep(time.Second) {
		if err := conn.QueryRow(ctx, "SELECT work, outcome FROM bugs").Scan(&work, &outcome); err != nil {
			return err
		}
		if outcome != "reproduced" && (work == "idle" || work == "failed") {
			return fmt.Errorf("%s was not reproduced: see what `reprodesk reproduce` says of it", model)
		}
	}
	if err := execute(ctx, conn, modelSQL); err != nil {
		return err
	}
	db, err := store.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.InTx(ctx, func(tx *store.Tx) error {
		_, err := work.Refresh(ctx, tx, 1)
		return err
	})
}

func multiply(ctx context.Context, conn *pgx.Conn, issues int) error {
	// The index of words is far quicker made whole than row by row.
	var index string
	if err := conn.QueryRow(ctx, "SELECT pg_get_indexdef('readings_words'::regclass)").Scan(&index); err != nil {
		return err
	}
	statements := []string{"DROP INDEX readings_words", "SET maintenance_work_mem = '256MB'", "SET plan_cache_mode = force_custom_plan"}
	for _, c := range copies {
		rows, _ := conn.Query(ctx, "SELECT column_name::text FROM information_schema.columns WHERE table_name = $1 AND is_generated = 'NEVER'",
			c.table)
		names, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return err
		}
		var values []string
		for _, name := range names {
			values = append(values, cmp.Or(c.columns[name], "m."+name))
		}
		statements = append(statements,
			fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM generate_series(2, %d) n, %[1]s m WHERE %[5]s ORDER BY n",
				c.table, strings.Join(names, ", "), strings.Join(values, ", "), issues, c.rows), "ANALYZE "+c.table)
		if c.columns["id"] != "" {
			statements = append(statements, fmt.Sprintf("SELECT setval(pg_get_serial_sequence('%s', 'id'), max(id)) FROM %[1]s", c.table))
		}
	}
	return execute(ctx, conn, append(statements, index, "VACUUM FULL tallies", "VACUUM ANALYZE", "CHECKPOINT")...)
}

func execute(ctx context.Context, conn *pgx.Conn, statements ...string) error {
	for _, sql := range statements {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return fmt.Errorf("%.60s: %w", sql, err)
		}
	}
	return nil
}
