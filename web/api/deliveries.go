package api

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) deliveryRoutes() {
	const tag, post = "Repositories", http.MethodPost
	route(s, tag, operation{method: http.MethodGet, path: "/deliveries", id: "list_deliveries", scope: access.Admin, summary: "List the webhook's deliveries, newest first"}, s.listDeliveries)
	route(s, tag, operation{method: post, path: "/deliveries/{delivery}/replay", id: "replay_delivery", scope: access.Admin, summary: "Apply a delivery again"},
		func(ctx context.Context, in *struct {
			ID int64 `path:"delivery"`
		},
		) (*none, error) {
			return nil, githubsync.Replay(ctx, s.Store, in.ID)
		})
}

type delivery struct {
	ID         int64     `json:"id"`
	GUID       string    `json:"guid" doc:"GitHub's."`
	Event      string    `json:"event"`
	Action     string    `json:"action,omitempty"`
	Subject    string    `json:"subject,omitempty"`
	State      string    `json:"state" doc:"One of queued, applied, ignored, failed."`
	Result     string    `json:"result,omitempty"`
	ReceivedAt time.Time `json:"received_at"`
}

func (s *Server) listDeliveries(ctx context.Context, in *struct {
	State string `query:"state" enum:"queued,applied,ignored,failed"`
	Paging
},
) (*reply[Page[delivery]], error) {
	return paged(in.Paging, "deliveries", func(before, most int64) ([]store.RecentDeliveriesRow, error) {
		return s.Store.RecentDeliveries(ctx, store.RecentDeliveriesParams{Before: cmp.Or(before, math.MaxInt64), State: in.State, Most: int32(most)})
	}, func(d store.RecentDeliveriesRow) (int64, delivery) {
		return d.ID, delivery{d.ID, d.Guid, d.Event, d.Action, d.Subject, string(d.State), d.Result, d.ReceivedAt}
	})
}
