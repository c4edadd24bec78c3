package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) backlogRoutes() {
	const tag, path, post = "Repositories", repositoryPath + "/backlog", http.MethodPost
	route(s, tag, operation{
		method: http.MethodGet, path: path, id: "get_backlog", scope: access.Admin, summary: "Get what running the old issues would cost, and how far it has come",
	}, s.getBacklog)
	route(s, tag, operation{method: post, path: path + "/accept", id: "accept_backlog", scope: access.Admin, summary: "Start running the old issues"}, s.acceptBacklog)
	route(s, tag, operation{method: post, path: path + "/pause", id: "pause_backlog", scope: access.Admin, summary: "Pause the backlog"}, s.pauseBacklog(true))
	route(s, tag, operation{method: post, path: path + "/resume", id: "resume_backlog", scope: access.Admin, summary: "Resume the backlog"}, s.pauseBacklog(false))
}

type backlogStatus struct {
	Bugs      int          `json:"bugs" doc:"The open bugs that have never run."`
	Runs      int          `json:"runs" doc:"An estimate, as are downloads and seconds."`
	Downloads int          `json:"downloads"`
	Seconds   int          `json:"seconds"`
	Pass      *backlogPass `json:"pass,omitempty" doc:"The last that was accepted."`
}

type backlogPass struct {
	AcceptedBy string    `json:"accepted_by"`
	AcceptedAt time.Time `json:"accepted_at"`
	Paused     bool      `json:"paused"`
	Bugs       int64     `json:"bugs"`
	Done       int64     `json:"done"`
	Reproduced int64     `json:"reproduced"`
	Failed     int64     `json:"failed"`
}

func (s *Server) getBacklog(ctx context.Context, in *OnRepository) (*reply[backlogStatus], error) {
	var status backlogStatus
	err := s.manage(ctx, *in, func(r store.Repository) error {
		e, err := backlog.Plan(ctx, s.Store, s.Builds, r)
		if err != nil {
			return refusal(err)
		}
		status = backlogStatus{Bugs: e.Bugs, Runs: e.Runs, Downloads: e.Downloads, Seconds: int(e.Time.Seconds())}
		pass, err := s.Store.BacklogProgress(ctx, r.ID)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		status.Pass = new(backlogPass(pass))
		return err
	})
	return answer(status, err)
}

type backlogAcceptance struct {
	Bugs int `json:"bugs" doc:"The number in the estimate that you accept. If there are more by now, the answer is 409."`
}

func (s *Server) acceptBacklog(ctx context.Context, in *struct {
	OnRepository
	Body backlogAcceptance
},
) (*none, error) {
	return nil, s.manage(ctx, in.OnRepository, func(r store.Repository) error {
		estimate, err := backlog.Plan(ctx, s.Store, s.Builds, r)
		if err != nil {
			return refusal(err)
		}
		return backlog.Accept(ctx, s.Store, estimate, in.Body.Bugs, callerOf(ctx).Name())
	})
}

func (s *Server) pauseBacklog(paused bool) func(context.Context, *OnRepository) (*none, error) {
	return func(ctx context.Context, in *OnRepository) (*none, error) {
		return nil, s.manage(ctx, *in, func(r store.Repository) error { return backlog.SetPaused(ctx, s.Store, r.ID, paused) })
	}
}
