package investigate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Worker carries out investigations.
type Worker struct {
	Store     *store.Store
	Toolchain *toolchain.Toolchain
	// GitHub may be nil. Only the operator's checkouts are then used.
	GitHub *github.Client
}

// errEnded stops a job whose investigation was cancelled, outdated or deleted.
var errEnded = errors.New("the investigation is no longer wanted")

// job is one attempt at an investigation.
type job struct {
	*Worker
	Investigation
	builds commits.Job
	// then are the writes that go with the result, in its transaction.
	then []func(*store.Tx) error
}

// Run carries out an investigation. An error is a failure of our own machinery, and the job should be tried again.
func (w *Worker) Run(ctx context.Context, id int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tell := func(message string) {
		// Lost progress is no reason to fail: the result's transaction will tell.
		if wanted, err := w.note(ctx, id, workflow.InvestigationRunning, message); err == nil && !wanted {
			cancel(errEnded)
		}
	}
	tell("Starting")
	i, err := Open(ctx, w.Store.Queries, id)
	j := &job{Worker: w, Investigation: i}
	if err == nil {
		err = j.prepare(ctx, tell)
	}
	if err == nil {
		err = j.run(ctx)
	}
	j.State = workflow.InvestigationDone
	if errors.Is(err, lab.ErrBadInput) || errors.Is(err, toolchain.ErrUnknownProvider) || errors.Is(err, exec.ErrNotFound) {
		j.State, j.Summary, j.then = workflow.InvestigationFailed, "It could not be done.", nil
		j.Result, err = Result{Problem: prose.Sentence(clean(err.Error()))}, nil
	}
	if err == nil {
		err = w.Store.InTx(ctx, func(tx *store.Tx) error { return j.save(ctx, tx) })
	}
	if errors.Is(err, errEnded) || errors.Is(context.Cause(ctx), errEnded) {
		return nil
	}
	return err
}

// NoteSetback shows why an attempt ended with no result. If it was the last, the investigation has failed.
func (w *Worker) NoteSetback(ctx context.Context, id int64, why string, last bool) error {
	if !last {
		_, err := w.note(ctx, id, workflow.InvestigationQueued, why)
		return err
	}
	row, err := w.Store.GetInvestigation(ctx, id)
	if err != nil {
		return err
	}
	row.State, row.Progress, row.Summary = workflow.InvestigationFailed, clean(why), "The job failed, which says nothing about the provider."
	return w.Store.InTx(ctx, func(tx *store.Tx) error {
		return (&job{Investigation: Investigation{Investigation: row}}).save(ctx, tx)
	})
}

func (w *Worker) note(ctx context.Context, id int64, state workflow.InvestigationState, progress string) (wanted bool, err error) {
	to := store.MoveInvestigationParams{ID: id, State: state, Progress: clean(progress)}
	return move(ctx, w.Store.Queries, to, workflow.InvestigationQueued, workflow.InvestigationRunning)
}

// clean makes a compiler's or a provider's words fit for a text column.
func clean(text string) string { return thread.Clean(prose.Clip(text, 2000)) }

// prepare fetches the repository, and opens a sandbox that compiles from it.
func (j *job) prepare(ctx context.Context, tell func(string)) error {
	j.Progress = ""
	options, dir := lab.Options{Engine: j.Repository.Engine}, ""
	options.Progress = func(p lab.Progress) {
		if p.Message != "" {
			tell(p.Message)
		}
	}
	if j.Repository.HasSource() && j.GitHub != nil {
		tell("Fetching " + j.Repository.Name)
		var refs []string
		if j.PullRequest > 0 {
			refs = append(refs, fmt.Sprintf("refs/pull/%d/head", j.PullRequest))
		}
		remote, err := j.GitHub.Remote(ctx, j.Repository.Name)
		if err == nil {
			dir, err = j.Toolchain.Clone(ctx, j.Provider, remote, refs...)
		}
		// A probe of releases can do without: it then has the newest documentation, and no acceptance tests.
		if options.Files = j.GitHub.Files(j.Repository.Name); err != nil && (j.Kind != workflow.Probe || j.ParentID != nil) {
			return err
		}
	} else if j.BugID != nil {
		// A report could name anybody's provider, whose source is not compiled without a checkout. The demo's samples are our own choice.
		issue, err := j.Store.FirstIssueOfBug(ctx, *j.BugID)
		if err == nil && issue.Sample {
			tell("Fetching the repository of " + j.Provider)
			dir, err = j.Toolchain.ClonePublic(ctx, j.Provider)
		}
		if err != nil {
			return err
		}
	}
	builds, err := j.Toolchain.For(j.Provider, dir, tell)
	if err == nil {
		j.builds, err = commits.Open(ctx, builds, j.Provider, options)
	}
	return err
}

func (j *job) run(ctx context.Context) error {
	switch j.Kind {
	case workflow.Probe:
		return j.probe(ctx)
	case workflow.ReleaseCheck:
		return j.checkRelease(ctx)
	case workflow.Blame:
		return j.blame(ctx)
	case workflow.PullRequest:
		return j.checkPull(ctx)
	case workflow.DefaultBranch:
		return j.checkDefaultBranch(ctx)
	}
	return lab.BadInput("this release of Reprodesk does not know the kind %q", j.Kind)
}

// save stores all that the job found, or nothing.
func (j *job) save(ctx context.Context, tx *store.Tx) error {
	result, err := json.Marshal(j.Result)
	if err != nil {
		return err
	}
	end := store.EndInvestigationParams{ID: j.ID, State: j.State, Progress: j.Progress, Summary: j.Summary, Outcome: result}
	if rows, err := tx.EndInvestigation(ctx, end); err != nil {
		return fmt.Errorf("storing the result of investigation %d: %w", j.ID, err)
	} else if rows == 0 {
		return errEnded
	}
	for _, write := range j.then {
		if err := write(tx); err != nil {
			return err
		}
	}
	if j.Kind == workflow.PullRequest {
		return tx.Enqueue(ctx, store.CheckRunArgs{InvestigationID: j.ID}, nil)
	}
	return nil
}

// subject is a bug as a job found it.
type subject struct {
	commits.Bug
	row   store.Bug
	issue store.Issue
}

func (j *job) loadBug(ctx context.Context, id int64, named bool) (s subject, err error) {
	if s.row, err = j.Store.GetBug(ctx, id); err != nil {
		return s, err
	}
	if s.issue, err = j.Store.FirstIssueOfBug(ctx, id); err != nil {
		return s, err
	}
	s.Name, s.Named = s.issue.Name(), named
	if s.Case, err = work.CaseOf(ctx, j.Store.Queries, s.row); err == nil && (s.Case.Candidate == nil || s.row.Provider != j.Provider) {
		err = lab.BadInput("%s no longer has a scenario for %s", s.Name, j.Provider)
	}
	return s, err
}

// about has the result's transaction store what the job found of a bug. also then runs, if the bug has still the scenario that was run.
func (j *job) about(ctx context.Context, s subject, checked commits.Checked, also func(*store.Tx) error) {
	j.then = append(j.then, func(tx *store.Tx) error {
		bug, err := tx.LockBug(ctx, s.row.ID)
		if err != nil {
			return err
		}
		ran, err := tx.LoadRevision(ctx, bug.ID, s.row.Revision)
		if err == nil && ran.Scenario.Hash() != s.Case.Candidate.Scenario.Hash() {
			err = fmt.Errorf("a value was taken out of %s while it ran", s.Name) // The result may quote it.
		}
		if err == nil {
			err = noteBug(ctx, tx, j.ID, bug.ID, s.row.Revision, checked)
		}
		if err != nil || also == nil || bug.Revision != s.row.Revision {
			return err
		}
		return also(tx)
	})
}

func noteBug(ctx context.Context, tx *store.Tx, id, bugID int64, revision int32, checked commits.Checked) error {
	result, err := json.Marshal(checked)
	if err != nil {
		return err
	}
	return tx.SetInvestigatedBug(ctx, store.SetInvestigatedBugParams{
		InvestigationID: id, BugID: bugID, Revision: revision, Named: checked.Named, Outcome: result,
	})
}
