package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk/feed"
)

type change struct {
	IssueID   int64     `json:"issue_id"`
	ChangedAt time.Time `json:"changed_at"`
	Issue     *Issue    `json:"issue,omitempty" doc:"As it now stands. It is left out where the issue was deleted, or is no longer yours to see."`
}

type changes struct {
	Items []change `json:"items"`
	Next  string   `json:"next" doc:"Where to go on from. It is there even when nothing has changed."`
}

func (s *Server) listChanges(ctx context.Context, in *struct {
	Paging
	Waiting
},
) (*reply[changes], error) {
	end, err := feed.End(ctx, s.Store)
	at := cursor{Of: "changes", ID: end}
	if err == nil && in.Cursor != "now" {
		at, err = in.after(at.Of)
	}
	if err != nil {
		return nil, err
	}
	if at.ID > end {
		return nil, huma.Error410Gone("The cursor lies past the feed's end, as after a restore from a backup. Start again with none.")
	}
	var entries []feed.Entry
	err = in.until(ctx, func() (_ bool, err error) {
		entries, err = feed.After(ctx, s.Store, at.ID, in.Limit, audience(ctx))
		return len(entries) > 0, err
	})
	items := each(entries, func(e feed.Entry) change {
		at.ID = e.Position
		if e.Subject == nil {
			return change{e.IssueID, e.ChangedAt, nil}
		}
		return change{e.IssueID, e.ChangedAt, new(showIssue(ctx, *e.Subject))}
	})
	return answer(changes{items, at.String()}, err)
}
