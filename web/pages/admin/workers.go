package admin

import (
	"fmt"

	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// jobGroup is the jobs in some states.
type jobGroup struct {
	Title, None string
	states      []rivertype.JobState
	Retry       bool
	Count       int64
	Jobs        []desk.Job
}

const jobsShown = 25

func showWorkers(c *ui.Request) error {
	counts, err := c.Desk.Jobs().CountJobs(c.Ctx)
	if err != nil {
		return err
	}
	groups := []jobGroup{
		{Title: "Running", None: "No job is running.", states: []rivertype.JobState{rivertype.JobStateRunning}},
		{Title: "Failed", Retry: true, None: "No job has failed.",
			states: []rivertype.JobState{rivertype.JobStateRetryable, rivertype.JobStateDiscarded}},
		{Title: "Waiting", None: "The queue is empty.",
			states: []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStateScheduled}},
	}
	for i, group := range groups {
		for _, state := range group.states {
			groups[i].Count += counts[state]
		}
		if groups[i].Jobs, err = c.Desk.Jobs().FirstJobs(c.Ctx, group.states, jobsShown); err != nil {
			return err
		}
	}
	return c.Show(ui.Frame{Title: "Workers", Nav: "/workers"}, workersPage(groups))
}

// jobState says where a job stands, and since or until when.
func jobState(j desk.Job) string {
	switch j.State {
	case rivertype.JobStateRunning:
		return fmt.Sprintf("On %s, started %s", j.Worker, ui.Ago(j.At))
	case rivertype.JobStateDiscarded:
		return fmt.Sprintf("Given up %s, after %s", ui.Ago(j.At), ui.Counted(j.Attempt, "attempt"))
	case rivertype.JobStateRetryable:
		return fmt.Sprintf("Attempt %d of %d failed; the next is at %s", j.Attempt, j.MaxAttempts, j.At.UTC().Format("15:04 UTC"))
	case rivertype.JobStateScheduled:
		return "Due at " + j.At.UTC().Format("15:04 UTC")
	case rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateCancelled, rivertype.JobStateCompleted:
	}
	return "Queued " + ui.Ago(j.At)
}
