package api

import (
	"context"
	"net/http"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) jobRoutes() {
	const tag, post = "Desk", http.MethodPost
	route(s, tag, operation{method: http.MethodGet, path: "/jobs", id: "list_jobs", scope: access.Admin, summary: "List the jobs that run, wait or have failed, oldest first"}, s.listJobs)
	route(s, tag, operation{
		method: post, path: "/jobs/{job}/retry", id: "retry_job", scope: access.Admin, summary: "Make a job that failed or waits due at once",
		about: "For one that runs, is done or was cancelled, the answer is 409.",
	}, func(ctx context.Context, in *onJob) (*none, error) { return nil, s.Store.RetryJob(ctx, in.ID) })
	route(s, tag, operation{
		method: post, path: "/jobs/{job}/cancel", id: "cancel_job", scope: access.Admin, summary: "End a job, or keep it from starting",
		about: "For one that has ended, the answer is 409.",
	}, func(ctx context.Context, in *onJob) (*none, error) { return nil, s.Store.CancelJob(ctx, in.ID) })
}

type onJob struct {
	ID int64 `path:"job"`
}

type job struct {
	ID          int64     `json:"id"`
	Kind        string    `json:"kind" doc:"Such as reproduce or delivery."`
	State       string    `json:"state" doc:"One of running; available or scheduled, which wait; retryable or discarded, which have failed."`
	Attempt     int       `json:"attempt"`
	MaxAttempts int       `json:"max_attempts"`
	Worker      string    `json:"worker,omitempty" doc:"The one that made its last attempt."`
	Error       string    `json:"error,omitempty" doc:"Of the last attempt that failed."`
	At          time.Time `json:"at" doc:"When it started, is due, or was given up."`
	IssueID     int64     `json:"issue_id,omitempty"`
	Title       string    `json:"title,omitempty"`
	Progress    string    `json:"progress,omitempty"`
}

type jobPage struct {
	Page[job]
	Counts map[rivertype.JobState]int64 `json:"counts" doc:"By state, of all jobs, whatever the page and the state that was asked for."`
}

func (s *Server) listJobs(ctx context.Context, in *struct {
	State string `query:"state" enum:"running,available,scheduled,retryable,discarded"`
	Paging
},
) (*reply[jobPage], error) {
	page, err := paged(in.Paging, "jobs", func(after, most int64) ([]store.Job, error) {
		return s.Store.JobsAfter(ctx, after, rivertype.JobState(in.State), most)
	}, func(j store.Job) (int64, job) {
		doing, _ := work.SplitProgress(j.Progress)
		return j.ID, job{j.ID, j.Kind, string(j.State), j.Attempt, j.MaxAttempts, j.Worker, j.Error, j.At, j.IssueID, j.Title, doing}
	})
	if err != nil {
		return nil, err
	}
	counts, err := s.Store.CountJobs(ctx)
	return answer(jobPage{page.Body, counts}, err)
}
