package investigate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// mostBugs bounds the known bugs that one pull request is checked with. Those that it names come first, then the gravest.
const mostBugs = 50

// LookAtPull brings the investigation of a pull request up to date with its head, and returns its id, or 0 if it needs none.
// Name is empty where no maintainer has asked. One who asked at an earlier time did not ask for a fork's later push.
func (a Asker) LookAtPull(ctx context.Context, client *github.Client, number int32, askedAt time.Time) (id int64, err error) {
	if !a.Repository.HasSource() {
		return 0, triage.Refuse("No connected repository has the source of %s.", a.Provider)
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	err = a.Store.InTx(ctx, func(tx *store.Tx) error {
		// GitHub is asked in turn, or a slow answer about an old head could outdate the new one.
		if err := tx.Serialize(ctx, fmt.Sprint("pull request ", a.Repository.ID, " ", number)); err != nil {
			return err
		}
		pull, err := client.Pull(ctx, a.Repository.Name, number)
		if errors.Is(err, github.ErrNotFound) {
			return triage.Refuse("%s has no pull request #%d.", a.Repository.Name, number)
		} else if err != nil {
			return err
		}
		if pull.FromFork() && !askedAt.IsZero() && pull.Head.Repository.PushedAt.After(askedAt) {
			a.Name = ""
		}
		id, err = a.followPull(ctx, tx, pull)
		return err
	})
	return id, err
}

func (a Asker) followPull(ctx context.Context, tx *store.Tx, pull github.Pull) (int64, error) {
	last, err := tx.LastPullInvestigation(ctx, store.LastPullInvestigationParams{RepositoryID: a.Repository.ID, PullRequest: pull.Number})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return 0, err
	}
	named, err := tx.BugsToCompare(ctx, store.BugsToCompareParams{
		RepositoryID: a.Repository.ID, Provider: a.Provider, PullRequest: pull.Number, Most: mostBugs,
	})
	if err != nil {
		return 0, err
	}
	row := store.AddInvestigationParams{
		Kind: workflow.PullRequest, Provider: a.Provider, RepositoryID: &a.Repository.ID, PullRequest: pull.Number,
		Base: "refs/heads/" + pull.Base.Name, Head: pull.Head.Commit, AskedBy: a.Name, State: workflow.InvestigationHeld,
	}
	current, err := answers(ctx, tx, last, row, named)
	switch {
	case err != nil:
		return 0, err
	case pull.Closed() && a.Name != "":
		return 0, triage.Refuse("Pull request #%d is closed.", pull.Number)
	case pull.Closed():
		return 0, outdate(ctx, tx, last, last.Head != row.Head)
	case a.Name == "" && last.ID == 0 && len(named) == 0, current && (a.Name == "" || last.State.Busy()):
		return last.ID, nil
	case a.Name == "" && last.Head == row.Head:
		row.AskedBy = last.AskedBy // A maintainer's word holds for as long as the commit is the same.
	}
	if err := outdate(ctx, tx, last, true); err != nil {
		return 0, err
	}
	return addPull(ctx, tx, row, named, pull.FromFork() && row.AskedBy == "")
}

// answers reports whether an investigation is about the same commit, branch, issues and scenarios as a new one would be.
func answers(
	ctx context.Context, tx *store.Tx, last store.Investigation, row store.AddInvestigationParams, named []store.BugsToCompareRow,
) (bool, error) {
	bugs, err := tx.InvestigatedBugs(ctx, last.ID)
	bugs = slices.DeleteFunc(bugs, func(b store.InvestigatedBugsRow) bool { return !b.Named })
	same := last.Head == row.Head && last.Base == row.Base && last.State != workflow.InvestigationOutdated && len(bugs) == len(named)
	for _, b := range bugs {
		same = same && slices.Contains(named, store.BugsToCompareRow{ID: b.BugID, Revision: b.Revision, Named: true})
	}
	return same, err
}

// outdate ends an investigation that has no answer yet, and with answered also one that has.
func outdate(ctx context.Context, tx *store.Tx, i store.Investigation, answered bool) error {
	from := []workflow.InvestigationState{workflow.InvestigationHeld, workflow.InvestigationQueued, workflow.InvestigationRunning}
	if answered {
		from = append(from, workflow.InvestigationDone, workflow.InvestigationFailed)
	}
	_, err := move(ctx, tx.Queries, store.MoveInvestigationParams{ID: i.ID, State: workflow.InvestigationOutdated}, from...)
	return err
}

func addPull(
	ctx context.Context, tx *store.Tx, row store.AddInvestigationParams, named []store.BugsToCompareRow, held bool,
) (id int64, err error) {
	if !held {
		id, err = tx.Investigate(ctx, row)
	} else if id, err = tx.AddInvestigation(ctx, row); err == nil {
		err = tx.Enqueue(ctx, store.CheckRunArgs{InvestigationID: id}, nil)
	}
	for i := 0; err == nil && i < len(named); i++ {
		err = noteBug(ctx, tx, id, named[i].ID, named[i].Revision, commits.Checked{Named: true})
	}
	return id, err
}

func (j *job) checkPull(ctx context.Context) error {
	base, err := j.builds.BranchPoint(ctx, j.Base, j.Head)
	if err != nil {
		return err
	}
	c, err := j.builds.Between(ctx, base, j.Head)
	if err != nil {
		return err
	}
	rows, err := j.Store.BugsToCompare(ctx, store.BugsToCompareParams{
		RepositoryID: j.Repository.ID, Provider: j.Provider, PullRequest: j.PullRequest, Resources: c.Touched, Most: mostBugs,
	})
	subjects, bugs := make([]subject, len(rows)), make([]commits.Bug, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		subjects[i], err = j.loadBug(ctx, rows[i].ID, rows[i].Named)
		bugs[i] = subjects[i].Bug
	}
	if err == nil {
		c, err = j.builds.Compare(ctx, c, bugs)
	}
	if err != nil {
		return err
	}
	for i, checked := range c.Bugs {
		j.about(ctx, subjects[i], checked, nil)
	}
	j.Summary, c.Bugs = c.Headline(), nil
	j.Comparison = &c
	return nil
}
