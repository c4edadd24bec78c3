package api

import (
	"context"
	"math"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

type heatMap struct {
	Issues  int64        `json:"issues" doc:"All of the provider's, on the map or not."`
	Newest  string       `json:"newest,omitempty"`
	Columns []heatColumn `json:"columns" doc:"Oldest first."`
	Rows    []heatRow    `json:"rows"`
	Older   string       `json:"older,omitempty" doc:"Send it as to, for the versions before these."`
	Newer   string       `json:"newer,omitempty" doc:"Send it as to, for the versions after these."`
	Next    string       `json:"next,omitempty" doc:"The cursor of the next page of bugs. The last page has none."`
}

type heatColumn struct {
	Version string `json:"version"`
	Bugs    int64  `json:"bugs" doc:"How many it has, measured or inferred, on all pages. 0 does not say that it was run."`
}

type heatRow struct {
	Bug   releases.Bug `json:"bug"`
	Spots []heatSpot   `json:"spots" doc:"One for each column."`
}

type heatSpot struct {
	Answer fix.Reply    `json:"answer"`
	Basis  fix.Basis    `json:"basis,omitempty"`
	Cell   verdict.Cell `json:"cell,omitzero" required:"false" doc:"That of the bug's version strip, where it has one."`
}

func (s *Server) getHeatMap(ctx context.Context, in *struct {
	OnProvider
	To     string `query:"to" doc:"The last version to show. With none, or one that the desk does not know, it is the newest."`
	Cursor string `query:"cursor" maxLength:"200" doc:"The next of the page before."`
},
) (*reply[heatMap], error) {
	at, err := Paging{Cursor: in.Cursor}.after("heat map")
	if err != nil {
		return nil, err
	}
	if in.To != "" {
		if in.To, err = version.Parse(in.To); err != nil {
			return nil, refusal(err)
		}
	}
	page := min(max(at.ID, 1), math.MaxInt16)
	m, err := s.scope(ctx, in.OnProvider).HeatMap(ctx, in.To, int16(page))
	shown := heatMap{Issues: m.Issues, Newest: m.Newest, Older: m.Older, Newer: m.Newer}
	shown.Columns = each(m.Columns, func(c releases.Column) heatColumn { return heatColumn(c) })
	shown.Rows = each(m.Rows, func(r releases.Row) heatRow {
		return heatRow{r.Bug, each(r.Spots, func(spot releases.Spot) heatSpot { return heatSpot{spot.Answer.Answer, spot.Basis, spot.Cell} })}
	})
	if at.ID = page + 1; m.More {
		shown.Next = at.String()
	}
	return answer(shown, err)
}
