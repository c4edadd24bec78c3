package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Decision is a decision that was made, with those of its issues that the reader may see.
type Decision struct {
	ID        int64        `json:"id" doc:"For undo_decision."`
	Actor     string       `json:"actor"`
	Text      string       `json:"text"`
	UndoneBy  string       `json:"undone_by,omitempty"`
	CreatedAt time.Time    `json:"created_at"`
	Issues    []NamedIssue `json:"issues"`
}

// NamedIssue is as much of an issue as a link to it needs.
type NamedIssue struct {
	ID     int64  `json:"issue_id"`
	Number int32  `json:"number,omitempty"`
	Title  string `json:"title"`
}

// Activity returns up to most decisions, newest first: those older than the one
// with the id before, or with zero the newest.
func (x Index) Activity(ctx context.Context, before int64, most int32) ([]Decision, error) {
	rows, err := x.store.RecentDecisions(ctx, store.RecentDecisionsParams{Before: cmp.Or(before, math.MaxInt64), Most: most, Audience: x.audience})
	if err != nil {
		return nil, fmt.Errorf("listing the decisions: %w", err)
	}
	var acts []Decision
	for i, row := range rows {
		if d := row.Decision; i == 0 || rows[i-1].Decision.ID != d.ID {
			acts = append(acts, Decision{d.ID, d.Actor, d.Text, d.UndoneBy, d.CreatedAt, nil})
		}
		last := &acts[len(acts)-1]
		last.Issues = append(last.Issues, NamedIssue{row.IssueID, row.Number, row.Title})
	}
	return acts, nil
}
