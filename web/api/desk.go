package api

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func deskRoutes(g group) {
	route(g, op("GET /counts", "get_counts", "Count the issues by queue and by provider"), getCounts)
	route(g, op("GET /insights", "get_insights", "Sum up the bug reports",
		fmt.Sprintf("It counts the newest %d that have no ruling, and times the newest %d with an outcome or a fix.",
			search.MaxInsight, search.MaxTimed)), getInsights)
	route(g, op("GET /token", "get_token", "Describe the token that you sent"), getToken)
	g = g.needs(access.Admin)
	route(g, op("GET /jobs", "list_jobs", "List the jobs that run, wait or have failed, oldest first"), listJobs)
	action(g, op("POST /jobs/{job}/retry", "retry_job", "Make a job that failed or waits due at once",
		"For one that runs, is done or was cancelled, the answer is 409."),
		func(c call, in *onJob) error { return c.Jobs().RetryJob(c.ctx, in.ID) })
	action(g, op("POST /jobs/{job}/cancel", "cancel_job", "End a job, or keep it from starting", "For one that has ended, the answer is 409."),
		func(c call, in *onJob) error { return c.Jobs().CancelJob(c.ctx, in.ID) })
}

type counts struct {
	Issues    int64                    `json:"issues"`
	Queues    map[workflow.Queue]int64 `json:"queues" doc:"Without the accepted and the snoozed, as a search for queue: is."`
	Providers map[string]int64         `json:"providers"`
}

type token struct {
	Name      string         `json:"name"`
	Scopes    []access.Scope `json:"scopes" doc:"With those that they include."`
	ExpiresAt time.Time      `json:"expires_at"`
}

type insights struct {
	Bugs       int            `json:"bugs"`
	Judged     int            `json:"judged" doc:"Those that have an outcome."`
	Reproduced int            `json:"reproduced"`
	Outcomes   []search.Tally `json:"outcomes" doc:"The commonest first, as are resources and obstacles."`
	Resources  []search.Tally `json:"resources" doc:"By the resource that each report is most about."`
	Obstacles  []search.Tally `json:"obstacles" doc:"Why runs are inconclusive."`
	ToOutcome  []int64        `json:"seconds_to_outcome" doc:"From each report's arrival here to its first outcome, shortest first."`
	ToFix      []int64        `json:"seconds_to_fix" doc:"From opening to the release with a verified or claimed fix, shortest first."`
}

func getCounts(c call, _ *none) (counts, error) {
	found, err := c.Count(c.ctx)
	return counts{found.All, found.Queues, found.Providers}, err
}

func getToken(c call, _ *none) (token, error) {
	if c.Name == "" {
		return token{}, unauthorized("No token was sent.")
	}
	return token{c.Token.Name, slices.DeleteFunc(access.Scopes(), func(s access.Scope) bool { return !c.May(s) }), c.Token.ExpiresAt}, nil
}

type insightsRequest struct {
	Provider string `query:"provider" doc:"As namespace/name. With none, all count."`
}

func getInsights(c call, in *insightsRequest) (insights, error) {
	sum, err := c.Insights(c.ctx, in.Provider)
	seconds := func(d time.Duration) int64 { return int64(d.Seconds()) }
	return insights{
		sum.Bugs, sum.Judged, sum.Reproduced, sum.Outcomes, sum.Resources, sum.Obstacles, each(sum.ToOutcome, seconds), each(sum.ToFix, seconds),
	}, err
}

type onJob struct {
	ID int64 `path:"job"`
}

type jobsRequest struct {
	State rivertype.JobState `query:"state" enum:"running,available,scheduled,retryable,discarded"`
	Paging
}

type jobPage struct {
	Page[desk.Job]
	Counts map[rivertype.JobState]int64 `json:"counts" doc:"By state, of all jobs, whatever the page and the state that was asked for."`
}

func listJobs(c call, in *jobsRequest) (jobPage, error) {
	load := func(after int64, most int32) ([]desk.Job, error) {
		return c.Jobs().JobsAfter(c.ctx, after, in.State, most)
	}
	page, errPage := paged(in.Paging, "jobs", load, func(j desk.Job) (int64, desk.Job) { return j.ID, j })
	byState, err := c.Jobs().CountJobs(c.ctx)
	return jobPage{page, byState}, cmp.Or(errPage, err)
}
