package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// job is one bug's work, from what was stored to what will be.
type job struct {
	*Worker
	bug     store.Bug
	thread  thread.Thread
	options reproduce.Options
	memory  *memory

	// revision has Number 0 until it is stored, and is nil with no scenario.
	revision *store.Revision
	measured verdict.Strip
	outcome  verdict.Outcome
	reason   string
}

func (t *Worker) load(ctx context.Context, args store.ReproduceArgs) (*job, error) {
	bug, err := t.Store.GetBug(ctx, args.BugID)
	if errors.Is(err, store.ErrNotFound) || (err == nil && (bug.Ticket != args.Ticket || bug.Work == workflow.Idle)) {
		return nil, errSuperseded
	}
	if err != nil {
		return nil, fmt.Errorf("loading bug %d: %w", args.BugID, err)
	}
	j := &job{Worker: t, bug: bug, measured: bug.Measured, outcome: bug.Outcome, reason: bug.Reason, memory: &memory{store: t.Store, bugID: bug.ID}}
	if err := j.loadInputs(ctx); err != nil {
		return nil, fmt.Errorf("loading bug %d: %w", args.BugID, err)
	}
	return j, nil
}

func (j *job) loadInputs(ctx context.Context) error {
	issue, err := j.Store.FirstIssueOfBug(ctx, j.bug.ID)
	if err != nil {
		return err
	}
	repository, err := j.Store.RepositoryOf(ctx, issue)
	if err != nil {
		return err
	}
	if j.thread, err = j.Store.Thread(ctx, issue, repository); err != nil {
		return err
	}
	claims, err := j.Store.ClaimsOfBug(ctx, j.bug.ID)
	if err != nil {
		return err
	}
	j.options = reproduce.Options{
		Reported: j.bug.ReportedVersion, Corrections: j.bug.Corrections, Engine: repository.Engine, Memory: j.memory,
		Hints:    claim.Versions(claims, j.bug.Provider),
		Versions: reproduce.Selection{List: j.bug.Pinned, Ends: !j.bug.Bisect && len(j.bug.Pinned) == 0, Floor: repository.VersionFloor},
	}
	j.useGitHub(ctx, issue, repository)
	if j.bug.Revision > 0 {
		revision, err := j.Store.LoadRevision(ctx, j.bug.ID, j.bug.Revision)
		j.revision = &revision
		return err
	}
	return nil
}

func (j *job) run(ctx context.Context) error {
	err := j.measure(ctx)
	if errors.Is(err, reproduce.ErrBadInput) {
		j.outcome, j.reason, err = verdict.Inconclusive, err.Error(), nil
	}
	return err
}

func (j *job) measure(ctx context.Context) error {
	var err error
	switch {
	case j.revision == nil || (j.bug.Redraft && j.revision.Author == ""):
		err = j.draft(ctx, j.options.Versions)
	case j.bug.Bisect || j.bug.Outcome == "":
		err = j.rerun(ctx, j.options.Versions)
	}
	if err != nil || j.revision == nil {
		return err
	}
	if len(j.bug.Pinned) == 0 {
		// Only inference needs the list, so a source that is out of reach costs no verdict.
		if err := j.noteListed(ctx); err != nil {
			slog.Warn("could not list the provider's versions", "provider", j.revision.Scenario.Provider, "error", err)
		}
	}
	return j.catchUp(ctx)
}

// draft does the whole job from the thread.
func (j *job) draft(ctx context.Context, selection reproduce.Selection) error {
	options := j.options
	options.Provider, options.Assertion, options.Versions = j.bug.Provider, j.bug.Assertion, selection
	result, err := j.Reproducer.Thread(ctx, j.thread, options)
	if err != nil {
		return err
	}
	if result.Scenario == nil {
		if borrowed, err := j.borrowUpstream(ctx, result.Facts, selection); borrowed || err != nil {
			return err
		}
	}
	switch {
	case result.Scenario == nil && j.shown():
		return nil // a config that its reporter took back still reproduces the bug
	case result.Scenario == nil:
		j.revision, j.measured = nil, nil
	case j.revision == nil || j.revision.Scenario.Hash() != result.Scenario.Hash():
		j.revision = &store.Revision{Scenario: *result.Scenario, Unreduced: result.Unreduced, Minimal: result.Minimal, Assumptions: result.Assumptions}
		j.measured = nil
	}
	j.outcome = ""
	j.take(result)
	return nil
}

func (j *job) shown() bool { return len(j.measured.Measured(verdict.Affected)) > 0 }

// rerun measures the stored scenario. A draft that has never shown the bug goes
// through the whole job instead, which knows how far its runs can be trusted.
func (j *job) rerun(ctx context.Context, selection reproduce.Selection) error {
	if j.revision.Author == "" && !j.shown() {
		return j.draft(ctx, selection)
	}
	return j.asItStands(ctx, selection)
}

func (j *job) asItStands(ctx context.Context, selection reproduce.Selection) error {
	options := j.options
	options.Versions, options.Hints = selection, slices.Concat(j.measured.Measured(verdict.Affected), j.bug.Wanted, options.Hints)
	result, err := j.Reproducer.Scenario(ctx, j.revision.Scenario, options)
	if err != nil {
		return err
	}
	if result.Scenario.Hash() != j.revision.Scenario.Hash() {
		j.revision.Number, j.revision.Scenario, j.revision.Note = 0, *result.Scenario, "Pinned the other providers that it uses."
		j.measured = nil
	}
	j.take(result)
	return nil
}

// take adds a result to what is known. A result on a few versions must not undo
// the outcome that others gave, and only the thread's can say what to ask for.
func (j *job) take(result reproduce.Result) {
	j.memory.learn(result.Runs)
	j.measured = overlay(j.measured, result.Versions)
	switch affected := j.measured.Measured(verdict.Affected); {
	case len(affected) > 0 && result.Outcome != verdict.Reproduced:
		if j.outcome != verdict.Reproduced {
			j.outcome, j.reason = verdict.Reproduced, "Reproduced on "+affected[len(affected)-1]+"."
		}
	case j.outcome == "" || (j.outcome == verdict.Reproduced) != (len(affected) > 0):
		j.outcome, j.reason = result.Outcome, result.Reason
	}
}

func (j *job) noteListed(ctx context.Context) error {
	provider := j.revision.Scenario.Provider
	versions, err := j.Toolchain.Versions(ctx, j.options.Engine, provider)
	if err != nil {
		return err
	}
	return j.Store.InTx(ctx, func(tx *store.Tx) error { return noteBuilds(ctx, tx, provider, versions) })
}
