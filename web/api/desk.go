package api

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func (s *Server) deskRoutes() {
	const tag = "Desk"
	route(s, tag, operation{method: http.MethodGet, path: "/counts", id: "get_counts", summary: "Count the issues by queue and by provider"}, s.getCounts)
	route(s, tag, operation{
		method: http.MethodGet, path: "/insights", id: "get_insights", summary: "Sum up the bug reports",
		about: fmt.Sprintf("It counts the newest %d that have no ruling.", triage.MaxInsight),
	}, s.getInsights)
	route(s, tag, operation{method: http.MethodGet, path: "/token", id: "get_token", summary: "Describe the token that you sent"}, getToken)
}

type counts struct {
	Issues    int64                    `json:"issues"`
	Queues    map[workflow.Queue]int64 `json:"queues" doc:"Without the accepted and the snoozed, as a search for queue: is."`
	Providers map[string]int64         `json:"providers"`
}

func (s *Server) getCounts(ctx context.Context, _ *none) (*reply[counts], error) {
	c, err := triage.Count(ctx, s.Store, "", audience(ctx))
	return answer(counts{c.All, c.Queues, c.Providers}, err)
}

type token struct {
	Name      string         `json:"name"`
	Scopes    []access.Scope `json:"scopes" doc:"With those that they include."`
	ExpiresAt time.Time      `json:"expires_at"`
}

func getToken(ctx context.Context, _ *none) (*reply[token], error) {
	caller := callerOf(ctx)
	if !caller.Known() {
		return nil, unauthorized("No token was sent.")
	}
	t := token{Name: caller.Token.Name, ExpiresAt: caller.Token.ExpiresAt}
	for _, scope := range access.Scopes() {
		if caller.May(scope) {
			t.Scopes = append(t.Scopes, scope)
		}
	}
	return answer(t, nil)
}
