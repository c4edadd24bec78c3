package triage

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Act is a decision that was made, with those of its issues that the reader may see.
type Act struct {
	store.Decision
	Issues []NamedIssue
}

// NamedIssue is as much of an issue as a link to it needs.
type NamedIssue struct {
	ID     int64
	Number int32
	Title  string
}

// Activity returns up to most decisions, newest first: those older than the one
// with the id before, or with zero the newest.
func Activity(ctx context.Context, s *store.Store, before int64, most int32, audience workflow.Audience) ([]Act, error) {
	rows, err := s.RecentDecisions(ctx, store.RecentDecisionsParams{Before: cmp.Or(before, math.MaxInt64), Most: most, Audience: audience})
	if err != nil {
		return nil, fmt.Errorf("listing the decisions: %w", err)
	}
	var acts []Act
	for i, row := range rows {
		if i == 0 || rows[i-1].Decision.ID != row.Decision.ID {
			acts = append(acts, Act{Decision: row.Decision})
		}
		last := &acts[len(acts)-1]
		last.Issues = append(last.Issues, NamedIssue{row.IssueID, row.Number, row.Title})
	}
	return acts, nil
}
