package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/track"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) jobRoutes() {
	const tag, post = "Desk", http.MethodPost
	route(s, tag, operation{method: http.MethodGet, path: "/jobs", id: "list_jobs", scope: access.Admin, summary: "List the jobs that run, wait or have failed"}, s.listJobs)
	route(s, tag, operation{method: post, path: "/jobs/{job}/retry", id: "retry_job", scope: access.Admin, summary: "Make a job that failed or waits due at once"},
		func(ctx context.Context, in *onJob) (*none, error) { return nil, s.Store.RetryJob(ctx, in.ID) })
	route(s, tag, operation{method: post, path: "/jobs/{job}/cancel", id: "cancel_job", scope: access.Admin, summary: "End a job, or keep it from starting"},
		func(ctx context.Context, in *onJob) (*none, error) { return nil, s.Store.CancelJob(ctx, in.ID) })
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

type openJobs struct {
	Counts map[string]int64 `json:"counts" doc:"Of all jobs, listed or not, by state."`
	Items  []job            `json:"items"`
}

func (s *Server) listJobs(ctx context.Context, in *struct {
	Limit int `query:"limit" default:"50" minimum:"1" maximum:"200" doc:"For each state."`
},
) (*reply[openJobs], error) {
	counts, jobs, err := s.Store.OpenJobs(ctx, in.Limit)
	open := openJobs{Counts: map[string]int64{}, Items: each(jobs, func(j store.Job) job {
		return job{j.ID, j.Kind, string(j.State), j.Attempt, j.MaxAttempts, j.Worker, j.Error, j.At, j.IssueID, j.Title, doing(j.Progress)}
	})}
	for _, count := range counts {
		open.Counts[string(count.State)] = count.Jobs
	}
	return answer(open, err)
}

// doing leaves out the run's output, which the pages show below a job's progress.
func doing(progress string) string {
	line, _ := track.SplitProgress(progress)
	return line
}
