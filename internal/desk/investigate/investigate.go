// Package investigate does the desk's long jobs on a provider's builds: probes, release checks,
// blame, pull requests and the default branch. Each is one stored investigation, which one job carries out.
package investigate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Investigation is a stored one, with its result read.
type Investigation struct {
	store.Investigation
	Result
	// Repository has the provider's source. It has no id where the desk has only a checkout, or nothing.
	Repository store.Repository
	// Bugs are those that it is about. Probes are a release check's.
	Bugs   []Bug
	Probes []store.Investigation
	// Filed holds the id of the issue that each of the survey's findings has become, or 0.
	Filed []int64
}

// Result is what an investigation found. Which parts it has depends on its kind.
type Result struct {
	Survey *probe.Survey  `json:"survey,omitempty"`
	Blame  *commits.Blame `json:"blame,omitempty"`
	// Comparison is stored without its bugs, which have rows of their own.
	Comparison *commits.Comparison `json:"comparison,omitempty"`
	// Problem says why what was asked for cannot be done.
	Problem string `json:"problem,omitempty"`
}

// Bug is what an investigation says of one bug. Change is empty until it has an answer.
type Bug struct {
	commits.Checked
	ID, IssueID int64
	Revision    int32
}

// Open returns an investigation with all that belongs to it.
func Open(ctx context.Context, q *store.Queries, id int64) (Investigation, error) {
	row, err := q.GetInvestigation(ctx, id)
	i := Investigation{Investigation: row}
	if err == nil {
		var errs [4]error
		i.Repository, errs[0] = q.RepositoryOf(ctx, store.Issue{RepositoryID: row.RepositoryID})
		i.Probes, errs[1] = q.ProbesOfReleaseCheck(ctx, id)
		errs[2] = json.Unmarshal(row.Outcome, &i.Result)
		errs[3] = errors.Join(i.loadBugs(ctx, q), i.loadFiled(ctx, q))
		err = errors.Join(errs[:]...)
	}
	if err != nil {
		return Investigation{}, fmt.Errorf("loading investigation %d: %w", id, err)
	}
	// A release check is under way for as long as one of its probes is.
	if slices.ContainsFunc(i.Probes, func(p store.Investigation) bool { return p.State.Busy() }) {
		i.State = workflow.InvestigationRunning
	}
	return i, nil
}

func (i *Investigation) loadBugs(ctx context.Context, q *store.Queries) error {
	rows, err := q.InvestigatedBugs(ctx, i.ID)
	for _, row := range rows {
		// Others may see this investigation than may see a hidden issue. A blame is shown only with its own.
		if row.Restricted && i.BugID == nil {
			continue
		}
		bug := Bug{ID: row.BugID, IssueID: row.IssueID, Revision: row.Revision}
		err = errors.Join(err, json.Unmarshal(row.Outcome, &bug.Checked))
		bug.Name, bug.Named = store.Issue{ID: row.IssueID, Number: row.Number}.Name(), row.Named
		if i.Bugs = append(i.Bugs, bug); i.Comparison != nil && bug.Change != "" {
			i.Comparison.Bugs = append(i.Comparison.Bugs, bug.Checked)
		}
	}
	return err
}

func (i *Investigation) loadFiled(ctx context.Context, q *store.Queries) error {
	if i.Survey == nil {
		return nil
	}
	for _, f := range i.Survey.Findings {
		issue, err := q.FindIssue(ctx, store.FindIssueParams{FileKey: new(i.keyOf(f))})
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		i.Filed = append(i.Filed, issue.ID)
	}
	return nil
}

// OfBug returns a bug's newest investigations. Each has only that bug.
func OfBug(ctx context.Context, q *store.Queries, issue store.Issue, most int32) (all []Investigation, err error) {
	rows, err := q.InvestigationsOfBug(ctx, store.InvestigationsOfBugParams{BugID: *issue.BugID, Most: most})
	for _, row := range rows {
		i := Investigation{Investigation: row.Investigation, Bugs: []Bug{{ID: *issue.BugID, IssueID: issue.ID, Revision: row.Revision}}}
		err = errors.Join(err, json.Unmarshal(i.Outcome, &i.Result), json.Unmarshal(row.AboutBug, &i.Bugs[0].Checked))
		if err == nil {
			i.Repository, err = q.RepositoryOf(ctx, store.Issue{RepositoryID: i.RepositoryID})
		}
		all = append(all, i)
	}
	return all, err
}

// Title says what an investigation is about.
func Title(i store.Investigation) string {
	switch i.Kind {
	case workflow.Probe:
		if i.Base != "" {
			return fmt.Sprintf("Probes of %s on %s and %s", i.Resource, version.Words(i.Base), version.Words(i.Head))
		}
		return fmt.Sprintf("Probes of %s on %s", i.Resource, version.Words(i.Head))
	case workflow.ReleaseCheck:
		return "Release check of " + i.Head
	case workflow.Blame:
		return fmt.Sprintf("Blame between %s (good) and %s (bad)", version.Words(i.Base), version.Words(i.Head))
	case workflow.PullRequest:
		return fmt.Sprintf("Pull request #%d at %.10s", i.PullRequest, i.Head)
	case workflow.DefaultBranch:
	}
	return "The default branch"
}
