package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/store"
)

// storage compares the real runs of the model report with what is stored of them.
func (b bench) storage(ctx context.Context) error {
	db, err := store.Connect(ctx, b.postgres.URL("model"))
	if err != nil {
		return err
	}
	defer db.Close()
	rows, _ := db.Pool.Query(ctx, "SELECT bug_id, id FROM runs")
	runs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Bug, ID int64 }])
	if err != nil {
		return err
	}
	var plain, stored int
	for _, row := range runs {
		run, err := db.LoadRun(ctx, row.Bug, row.ID)
		if err != nil {
			return err
		}
		text, err := json.Marshal(run)
		if err != nil {
			return err
		}
		plain += len(text)
	}
	err = db.Pool.QueryRow(ctx, "SELECT (SELECT sum(length(record)) FROM runs) + (SELECT sum(length(content)) FROM run_bases)").Scan(&stored)
	fmt.Printf("The model's %d runs are %d kB of JSON, and are stored in %d kB.\n\n", len(runs), plain/1000, stored/1000)
	return err
}
