package search

import (
	"context"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Counts says how many issues there are, and where they stand.
type Counts struct {
	All, Mine, Accepted, Snoozed int64
	// Queues leaves out the accepted and the snoozed, as a search for queue: does.
	Queues    map[workflow.Queue]int64
	Providers map[string]int64
}

// Count counts the issues. Mine are those assigned to the reader.
func (x Index) Count(ctx context.Context) (Counts, error) {
	rows, err := x.store.CountIssues(ctx, store.CountIssuesParams{Audience: x.audience, Viewer: x.reader})
	if err != nil {
		return Counts{}, fmt.Errorf("counting the issues: %w", err)
	}
	c := Counts{Queues: map[workflow.Queue]int64{}, Providers: map[string]int64{}}
	for _, row := range rows {
		c.All += row.Issues
		c.Providers[row.Provider] += row.Issues
		if row.Mine {
			c.Mine += row.Issues
		}
		if row.Accepted {
			c.Accepted += row.Issues
		}
		if row.Snoozed {
			c.Snoozed += row.Issues
		}
		if !row.Accepted && !row.Snoozed {
			c.Queues[row.Queue] += row.Issues
		}
	}
	delete(c.Providers, "")
	return c, nil
}

// CountWork counts the issues whose job runs, waits or has failed.
func (x Index) CountWork(ctx context.Context) (store.CountWorkRow, error) {
	return x.store.CountWork(ctx, x.audience)
}

// NoteVisit returns when the reader's last visit ended. For a visitor that is now.
func (x Index) NoteVisit(ctx context.Context) (time.Time, error) {
	if x.reader == "" {
		return time.Now(), nil
	}
	return x.store.NoteVisit(ctx, x.reader)
}
