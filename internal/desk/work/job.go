package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// job is one bug's work, from what was stored to what will be.
type job struct {
	*Worker
	conclude.Case
	bug     store.Bug
	options lab.Options
	memory  *memory
	// stored is the revision that the job started from. Its Number is 0 if there was none.
	stored store.Revision
	// note says why the job changed a scenario that it did not draft.
	note string
	// slips are the versions that were asked for, and that do not exist.
	slips []string
	// asksModel is set where the model may read the report, and has a reason to.
	asksModel bool
}

func (t *Worker) load(ctx context.Context, args store.ReproduceArgs) (*job, error) {
	bug, err := t.Store.GetBug(ctx, args.BugID)
	if superseded(bug, args.Ticket, err) {
		return nil, errSuperseded
	}
	j := &job{Worker: t, bug: bug, memory: &memory{store: t.Store, bugID: bug.ID}}
	if err == nil {
		err = j.loadInputs(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("loading bug %d: %w", args.BugID, err)
	}
	return j, nil
}

// superseded reports whether the job with a ticket is no longer wanted, given the result of loading its bug.
func superseded(bug store.Bug, ticket int32, err error) bool {
	return errors.Is(err, store.ErrNotFound) || err == nil && (bug.Ticket != ticket || bug.Work == workflow.Idle)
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
	if j.Case, err = CaseOf(ctx, j.Store.Queries, j.bug); err != nil {
		return err
	}
	j.options = lab.Options{
		Engine: repository.Engine, Memory: j.memory, Hints: j.bug.Wanted,
		Versions: lab.Selection{List: j.bug.Pinned, Ends: !j.bug.Bisect && len(j.bug.Pinned) == 0, Floor: repository.VersionFloor},
	}
	// A model costs money and answers differently each time, so a new release alone does not ask it again.
	mayRead := issue.Audience == workflow.Everybody || issue.Audience == workflow.Members && repository.ModelReadsPrivate
	j.asksModel = j.Model != nil && j.bug.Redraft && mayRead
	// An issue from GitHub has its repository's documentation and default version floor. A saved thread causes no fetch.
	if issue.GithubID != nil {
		if j.Files != nil {
			j.options.Files = j.Files(repository.Name)
		}
		builds, _ := j.Toolchain.Versions(ctx, repository.Engine, j.bug.Provider) // With no list, the job itself says what is wrong.
		j.options.Versions.Floor = repository.Floor(builds)
	}
	if j.bug.Revision > 0 {
		j.stored, err = j.Store.LoadRevision(ctx, j.bug.ID, j.bug.Revision)
	}
	return err
}

func (j *job) run(ctx context.Context) error {
	err := j.measure(ctx)
	if errors.Is(err, lab.ErrBadInput) {
		j.Search.Obstacle, err = err.Error(), nil
	}
	j.Search.Ended = true
	return err
}

func (j *job) measure(ctx context.Context) error {
	var err error
	switch {
	case j.Candidate == nil || j.bug.Redraft && j.stored.Author == "":
		err = j.draft(ctx, j.options.Versions)
	case j.bug.Bisect || !j.Search.Ended:
		err = j.rerun(ctx, j.options.Versions)
	}
	if err != nil || j.Candidate == nil {
		return err
	}
	// Only inference needs the list of versions, so a source that is out of reach costs no verdict.
	if provider := j.Candidate.Scenario.Provider; len(j.bug.Pinned) == 0 {
		if err := j.noteBuilds(ctx, j.options.Engine, provider); err != nil {
			slog.Warn("could not list the provider's versions", "provider", provider, "error", err)
		}
	}
	if err := j.catchUp(ctx); err != nil {
		return err
	}
	j.dropSlips(ctx)
	return nil
}

// draft starts again from the report. Verdicts are kept if that gives the same scenario.
func (j *job) draft(ctx context.Context, selection lab.Selection) error {
	before, blank := j.Case, j.Case
	blank.Candidate, blank.Verdicts = nil, nil
	// A model's scenario that shows the bug gives way only to one that no model wrote.
	modelsStands := before.Candidate != nil && before.Candidate.Origin.By == scenario.ByModel && conclude.Conclude(before).Versions.Shown()
	j.asksModel = j.asksModel && !modelsStands
	if err := j.advance(ctx, blank, selection); err != nil {
		return err
	}
	j.asksModel = false // Once in a job is enough.
	switch {
	case j.Candidate == nil && before.Verdicts.Shown(), modelsStands && !j.Verdicts.Shown():
		j.Case = before // A configuration that its reporter has taken back still reproduces the bug.
	case j.Candidate != nil && before.Candidate != nil && j.Candidate.Scenario.Hash() == before.Candidate.Scenario.Hash():
		j.Verdicts = before.Verdicts.With(j.Verdicts...)
	}
	return nil
}

// rerun measures the stored scenario. A draft that has never shown the bug is made anew,
// because another reading of the report may show it on these versions, and must then be reduced.
func (j *job) rerun(ctx context.Context, selection lab.Selection) error {
	if j.stored.Author == "" && !j.Verdicts.Shown() {
		return j.draft(ctx, selection)
	}
	err := j.advance(ctx, j.Case, selection)
	if j.note == "" && j.Candidate.Scenario.Hash() != j.stored.Scenario.Hash() && j.stored.Author != "" {
		j.note = "Pinned the other providers that it uses."
	}
	return err
}

func (j *job) advance(ctx context.Context, c conclude.Case, selection lab.Selection) error {
	options := j.options
	options.Versions, options.Hints = selection, slices.Concat(j.Verdicts.Measured(verdict.Affected), options.Hints)
	reproducer := j.Reproducer
	if j.asksModel {
		reproducer = reproducer.Lastly(j.Model)
	}
	next, err := reproducer.Advance(ctx, c, options, upstream{j.Store})
	if err == nil {
		j.Case = next
		j.memory.learn(next.Runs)
	}
	return err
}
