package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// An import takes an admin, as on the pages: it fetches with the desk's own access
// to GitHub, and its text can name any repository and speak for any maintainer.
func (s *Server) importRoutes() {
	route(s, "Issues", operation{
		method: http.MethodPost, path: "/imports", id: "import_thread", scope: access.Admin, status: http.StatusAccepted, maxBody: LargeBody,
		summary: "Import a saved thread, or an issue by its URL", about: "The same issue again is updated in place.",
	}, s.importThread)
}

type newImport struct {
	Text     string `json:"text,omitempty" doc:"Markdown with the title on its first line, a page saved as text, or GitHub's JSON for an issue."`
	URL      string `json:"url,omitempty" doc:"An issue on the GitHub that the desk follows, in place of text."`
	Provider string `json:"provider,omitempty"`
	Public   bool   `json:"public,omitempty" doc:"Let visitors see the text. An issue's URL is as public as its repository."`
}

func (s *Server) importThread(ctx context.Context, in *struct{ Body newImport }) (*reply[Issue], error) {
	options := ingest.Options{Priority: workflow.ForNewReport, Public: in.Body.Public, Fetched: in.Body.URL != ""}
	t, err := s.threadOf(ctx, in.Body)
	if err == nil && in.Body.Provider != "" {
		options.Provider, err = scenario.ParseProvider(in.Body.Provider)
	}
	if err != nil {
		return nil, refusal(err)
	}
	stored, err := ingest.Import(ctx, s.Store, t, options)
	if err != nil {
		return nil, err
	}
	return s.issue(ctx, stored.IssueID)
}

func (s *Server) threadOf(ctx context.Context, in newImport) (thread.Thread, error) {
	switch {
	case (in.Text == "") == (in.URL == ""):
		return thread.Thread{}, errors.New("give either text or url")
	case in.Text != "":
		return thread.Parse([]byte(in.Text))
	case s.Fetch == nil:
		return thread.Thread{}, errNoGitHub
	}
	return s.Fetch(ctx, in.URL)
}
