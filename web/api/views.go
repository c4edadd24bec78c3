package api

import (
	"context"
	"net/http"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
)

// The views are the whole desk's and may name what is private, so even reading takes a scope that includes that.
func (s *Server) viewRoutes() {
	const tag, path = "Triage", "/views"
	route(s, tag, operation{method: http.MethodGet, path: path, id: "list_views", scope: access.Triage, summary: "List the saved views"},
		func(ctx context.Context, _ *none) (*reply[list[savedView]], error) {
			views, err := s.Store.SavedViews(ctx)
			return listed(views, err, func(v store.SavedView) savedView { return savedView(v) })
		})
	route(s, tag, operation{
		method: http.MethodPost, path: path, id: "save_view", scope: access.Triage, summary: "Save a search for all maintainers", about: "The same name again replaces it.",
	}, func(ctx context.Context, in *struct{ Body savedView }) (*none, error) {
		return nil, triage.SaveView(ctx, s.Store, in.Body.Name, in.Body.Query)
	})
	route(s, tag, operation{method: http.MethodDelete, path: path, id: "delete_view", scope: access.Triage, summary: "Delete a saved view"}, s.deleteView)
}

type savedView struct {
	Name  string `json:"name"`
	Query string `json:"query" doc:"The q of search_issues."`
}

// deleteView takes the name in the query: it may have slashes, or be "..".
func (s *Server) deleteView(ctx context.Context, in *struct {
	Name string `query:"name" required:"true"`
},
) (*none, error) {
	return nil, triage.DeleteView(ctx, s.Store, in.Name)
}
