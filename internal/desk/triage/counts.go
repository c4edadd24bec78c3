package triage

import (
	"context"
	"fmt"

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

// Count counts the issues. Mine are those assigned to viewer.
func Count(ctx context.Context, s *store.Store, viewer string, audience workflow.Audience) (Counts, error) {
	rows, err := s.CountIssues(ctx, store.CountIssuesParams{Audience: audience, Viewer: viewer})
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
