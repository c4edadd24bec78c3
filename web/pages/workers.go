package pages

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/store"
)

// jobGroup is the jobs in some states.
type jobGroup struct {
	Title, None string
	states      []rivertype.JobState
	Retry       bool
	Count       int64
	Jobs        []store.Job
}

const jobsShown = 25

func (p *Pages) showWorkers(c echo.Context) error {
	ctx := c.Request().Context()
	counts, err := p.Store.CountJobs(ctx)
	if err != nil {
		return err
	}
	groups := []jobGroup{
		{Title: "Running", None: "No job is running.", states: []rivertype.JobState{rivertype.JobStateRunning}},
		{Title: "Failed", None: "No job has failed.", states: []rivertype.JobState{rivertype.JobStateRetryable, rivertype.JobStateDiscarded}, Retry: true},
		{Title: "Waiting", None: "The queue is empty.", states: []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStateScheduled}},
	}
	for i, group := range groups {
		for _, state := range group.states {
			groups[i].Count += counts[state]
		}
		if groups[i].Jobs, err = p.Store.FirstJobs(ctx, group.states, jobsShown); err != nil {
			return err
		}
	}
	return p.render(c, frame{Title: "Workers", Nav: "/workers"}, workersPage(groups))
}

func (p *Pages) retryJob(c echo.Context) error {
	if err := p.Store.RetryJob(c.Request().Context(), idOf(c.Param("job"))); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/workers")
}

func (p *Pages) cancelJob(c echo.Context) error {
	if err := p.Store.CancelJob(c.Request().Context(), idOf(c.Param("job"))); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/workers")
}

// jobState says where a job stands, and since or until when.
func jobState(j store.Job) string {
	switch j.State {
	case rivertype.JobStateRunning:
		return fmt.Sprintf("On %s, started %s", j.Worker, ago(j.At))
	case rivertype.JobStateDiscarded:
		return fmt.Sprintf("Given up %s, after %s", ago(j.At), counted(j.Attempt, "attempt"))
	case rivertype.JobStateRetryable:
		return fmt.Sprintf("Attempt %d of %d failed; the next is at %s", j.Attempt, j.MaxAttempts, j.At.UTC().Format("15:04 UTC"))
	case rivertype.JobStateScheduled:
		return "Due at " + j.At.UTC().Format("15:04 UTC")
	default:
		return "Queued " + ago(j.At)
	}
}
