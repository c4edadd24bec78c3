package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) writeBackRoutes() {
	const tag, path = "Repositories", repositoryPath + "/write-back"
	route(s, tag, operation{
		method: http.MethodGet, path: path, id: "get_write_back", scope: access.Admin, summary: "Get the settings of write-back, and its preview",
	}, s.getWriteBack)
	route(s, tag, operation{
		method: http.MethodPut, path: path, id: "set_write_back", scope: access.Admin, summary: "Replace the settings of write-back",
		about: "The way from `off` to `on` leads through `preview`, which writes nothing. `off` forgets the other settings.",
	}, s.setWriteBack)
}

type writeBackSettings struct {
	Mode   publish.Mode      `json:"mode"`
	Site   string            `json:"site,omitempty" doc:"The desk's public URL. With none, comments have no link."`
	Labels map[string]string `json:"labels,omitempty" doc:"A label for any of the states."`
}

type writeBack struct {
	Settings writeBackSettings  `json:"settings"`
	States   []string           `json:"states" doc:"What a label can stand for."`
	OnSince  time.Time          `json:"on_since,omitzero" required:"false"`
	Preview  []writeBackSample  `json:"preview" doc:"What would stand on the newest few issues that have a result. Empty while it is off."`
	Problems []writeBackProblem `json:"problems" doc:"The last few writes that failed."`
}

type writeBackSample struct {
	IssueID int64    `json:"issue_id"`
	Number  int32    `json:"number"`
	Summary string   `json:"summary" doc:"The Markdown of the comment that is kept up to date."`
	Posts   bool     `json:"posts" doc:"Whether the summary is worth a comment. If not, it only corrects one that is there."`
	Call    string   `json:"call,omitempty" doc:"What a person is asked to do."`
	Labels  []string `json:"labels"`
}

type writeBackProblem struct {
	IssueID int64  `json:"issue_id"`
	Number  int32  `json:"number"`
	Problem string `json:"problem"`
}

func (s *Server) getWriteBack(ctx context.Context, in *OnRepository) (*reply[writeBack], error) {
	row, err := s.openRepository(ctx, in.fullName())
	if err != nil {
		return nil, err
	}
	settings, err := publish.Load(ctx, s.Store, row.Repository.ID)
	w := writeBack{Settings: writeBackSettings{settings.Mode, settings.Site, settings.Labels}, States: publish.States(), OnSince: settings.Since}
	if err != nil || settings.Mode == publish.Off {
		return answer(w, err)
	}
	samples, err := publish.Samples(ctx, s.Store, row.Repository.ID, settings)
	if err != nil {
		return nil, err
	}
	w.Preview = each(samples, func(a publish.Answer) writeBackSample {
		return writeBackSample{a.Issue.ID, a.Issue.Number, a.Summary, a.Opens, a.Call.Text, a.Labels}
	})
	problems, err := s.Store.PublicationProblems(ctx, row.Repository.ID)
	w.Problems = each(problems, func(p store.PublicationProblemsRow) writeBackProblem { return writeBackProblem(p) })
	return answer(w, err)
}

func (s *Server) setWriteBack(ctx context.Context, in *struct {
	OnRepository
	Body writeBackSettings
},
) (*reply[writeBack], error) {
	err := s.manage(ctx, in.OnRepository, func(r store.Repository) error {
		publisher := publish.Publisher{Store: s.Store, GitHub: s.Syncer.GitHub}
		return publisher.Configure(ctx, r, publish.Settings{Mode: in.Body.Mode, Site: in.Body.Site, Labels: in.Body.Labels}, callerOf(ctx).Name())
	})
	if err != nil {
		return nil, err
	}
	return s.getWriteBack(ctx, &in.OnRepository)
}
