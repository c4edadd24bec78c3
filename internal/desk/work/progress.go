package work

import (
	"context"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// maxLatest bounds the output in a bug's progress, which is written after every run and polled every second.
const maxLatest = 3000

// SplitProgress parts a running job's progress into its first line, which says what
// the job is doing, and the rest: a title line and the output of its latest run.
func SplitProgress(progress string) (doing, latest string) {
	doing, latest, _ = strings.Cut(progress, "\n")
	return doing, latest
}

// Progress is SplitProgress for a reader of the bug. Unless its job runs, the text
// is the cause of a setback, which may name this desk's files and hosts, and is for maintainers.
func Progress(bug store.Bug, maintainer bool) (doing, latest string) {
	switch {
	case bug.Work == workflow.Running:
		return SplitProgress(bug.Progress)
	case maintainer:
		return bug.Progress, ""
	}
	return "", ""
}

// reporter stores progress for the pages, and so learns when the job is no longer wanted.
func (t *Worker) reporter(ctx context.Context, args store.ReproduceArgs, cancel context.CancelCauseFunc) func(lab.Progress) {
	row := store.SetWorkParams{ID: args.BugID, Ticket: args.Ticket, Work: workflow.Running, Arriving: verdict.Strip{}}
	var doing, latest string
	return func(p lab.Progress) {
		if p.Cell != nil {
			row.Arriving, p.Message = row.Arriving.With(*p.Cell), p.Cell.Version+": "+p.Cell.Label()
		}
		if p.Ended != nil {
			latest = "\n" + latestOutput(*p.Ended)
		} else {
			row.Stage, doing = string(p.Stage), strings.ReplaceAll(clean(p.Message), "\n", " ")
		}
		row.Progress = doing + latest
		// Lost progress is no reason to fail: the result's transaction will tell.
		if rows, err := t.Store.SetWork(ctx, row); err == nil && rows == 0 {
			cancel(errSuperseded)
		}
	}
}

// latestOutput gives a title line, and the end of what a run's last step printed.
func latestOutput(run record.Run) string {
	release := run.Provider.Version
	var all strings.Builder
	if len(run.Steps) > 0 {
		step := run.Steps[len(run.Steps)-1]
		if step.ProviderVersion != "" {
			release = step.ProviderVersion
		}
		for _, c := range step.Commands {
			fmt.Fprintf(&all, "$ %s\n%s\n\n", c.Line, strings.Trim(c.Output, "\n"))
		}
	}
	text := strings.TrimSpace(all.String() + run.Stopped)
	if len(text) > maxLatest {
		text = text[len(text)-maxLatest:]
		if _, whole, found := strings.Cut(text, "\n"); found {
			text = whole
		}
		text = "…\n" + strings.ToValidUTF8(text, "")
	}
	return thread.Clean("Latest run, on " + release + "\n" + text)
}
