package api

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/reprodesk/reprodesk/internal/store"
)

type activity struct {
	ID        int64          `json:"id" doc:"For undo_decision."`
	Actor     string         `json:"actor"`
	Text      string         `json:"text"`
	UndoneBy  string         `json:"undone_by,omitempty"`
	CreatedAt time.Time      `json:"created_at"`
	Issues    []decidedIssue `json:"issues"`
}

type decidedIssue struct {
	IssueID int64  `json:"issue_id"`
	Number  int32  `json:"number,omitempty"`
	Title   string `json:"title"`
}

func (s *Server) listDecisions(ctx context.Context, in *struct{ Paging }) (*reply[Page[activity]], error) {
	return paged(in.Paging, "decisions", func(before, most int64) (all []activity, err error) {
		rows, err := s.Store.RecentDecisions(ctx, store.RecentDecisionsParams{Before: cmp.Or(before, math.MaxInt64), PageSize: int32(most), Private: seesPrivate(ctx)})
		for i, row := range rows {
			if i == 0 || rows[i-1].ID != row.ID {
				all = append(all, activity{row.ID, row.Actor, row.Text, row.UndoneBy, row.CreatedAt, nil})
			}
			last := &all[len(all)-1]
			last.Issues = append(last.Issues, decidedIssue{row.IssueID, row.Number, row.Title})
		}
		return all, err
	}, func(a activity) (int64, activity) { return a.ID, a })
}
