// Package work keeps each bug's verdicts true: it reproduces reports, remembers
// their runs, and runs their scenarios again on each new release.
package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Worker does the workers' jobs.
type Worker struct {
	Store     *store.Store
	Toolchain *toolchain.Toolchain
	// Reproducer is nil on a host with no sandbox, which then only polls.
	Reproducer *reproduce.Reproducer
	// Model is the drafter that asks a language model. It may be nil.
	Model draft.Drafter
	// Files returns a reader of the files in a repository on GitHub. It may be nil.
	Files func(repository string) func(ctx context.Context, path string) (string, error)
}

// errSuperseded ends a job whose bug has a newer ticket, or is gone.
var errSuperseded = errors.New("a newer request took this job's place")

// Reproduce brings one bug's verdicts up to date. An error is a failure of our
// own machinery: nothing is stored, and the job should be tried again.
func (t *Worker) Reproduce(ctx context.Context, args store.ReproduceArgs) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	j, err := t.load(ctx, args)
	if err == nil {
		j.options.Progress = t.reporter(ctx, args, cancel)
		j.options.Progress(lab.Progress{Stage: lab.Drafting, Message: "Starting"})
		err = j.run(ctx)
	}
	if err == nil {
		err = t.Store.InTx(ctx, func(tx *store.Tx) error { return j.save(ctx, tx) })
	}
	if errors.Is(err, errSuperseded) || errors.Is(context.Cause(ctx), errSuperseded) {
		return nil
	}
	return err
}

// NoteSetback shows on the bug why its job ended with no result, and whether it waits for another try.
func (t *Worker) NoteSetback(ctx context.Context, args store.ReproduceArgs, work workflow.Work, why string) error {
	_, err := t.Store.SetWork(ctx, store.SetWorkParams{ID: args.BugID, Ticket: args.Ticket, Work: work, Progress: clean(why),
		Arriving: verdict.Strip{}})
	if err != nil {
		return fmt.Errorf("noting the setback of bug %d: %w", args.BugID, err)
	}
	return nil
}

// clean makes a provider's words fit for a text column.
func clean(text string) string {
	const limit = 4000
	return thread.Clean(text[:min(len(text), limit)])
}
