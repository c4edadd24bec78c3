package investigate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Asker is a maintainer who asks for investigations of one provider. Each request returns the investigation's id.
type Asker struct {
	Store *store.Store
	// Repository has the provider's source, if it has an id.
	Repository     store.Repository
	Provider, Name string
}

var (
	resourceType = regexp.MustCompile(`^[a-z][a-z0-9_]{0,120}$`)
	// refName leaves out git's expressions, such as HEAD~3 and :/text.
	refName = regexp.MustCompile(`^\w[\w./+-]{0,199}$`)
)

// parseRef reads a release, a branch or a commit that somebody typed.
func parseRef(typed string) (string, error) {
	if release, err := version.Parse(typed); err == nil {
		return release, nil
	}
	if typed = strings.TrimSpace(typed); !refName.MatchString(typed) {
		return "", triage.Refuse("%.60q is no release, branch or commit.", typed)
	}
	return typed, nil
}

// ask queues an investigation, which is about one bug if that has an id.
func (a Asker) ask(ctx context.Context, row store.AddInvestigationParams, bug store.Bug) (id int64, err error) {
	row.Provider, row.RepositoryID, row.AskedBy = a.Provider, a.Repository.Key(), a.Name
	err = a.Store.InTx(ctx, func(tx *store.Tx) error {
		if id, err = tx.Investigate(ctx, row); err != nil || bug.ID == 0 {
			return err
		}
		return noteBug(ctx, tx, id, bug.ID, bug.Revision, commits.Checked{Named: true})
	})
	return id, err
}

// Probe asks for the probes of a resource type on one or two versions, with a comma between.
func (a Asker) Probe(ctx context.Context, resource, versions string) (int64, error) {
	if !resourceType.MatchString(resource) || !scenario.Owns(a.Provider, resource) {
		return 0, triage.Refuse("%.60q is no resource type of %s.", resource, a.Provider)
	}
	selection, err := lab.ParseSelection(versions)
	if n := len(selection.List); err != nil || n < 1 || n > 2 {
		return 0, triage.Refuse("Give one version, or two with a comma between, such as 3.5.0, 3.5.1.")
	}
	row := store.AddInvestigationParams{Kind: workflow.Probe, Resource: resource, Head: selection.List[len(selection.List)-1]}
	if len(selection.List) == 2 {
		row.Base = selection.List[0]
	}
	return a.ask(ctx, row, store.Bug{})
}

// CheckRelease asks for a release check of a release or a branch.
func (a Asker) CheckRelease(ctx context.Context, ref string) (int64, error) {
	head, err := parseRef(ref)
	if err != nil {
		return 0, err
	}
	return a.ask(ctx, store.AddInvestigationParams{Kind: workflow.ReleaseCheck, Head: head}, store.Bug{})
}

var errNotReproduced = triage.Refuse("No run in the sandbox has shown this bug, so there is nothing to try on a commit.")

// Blame asks for the commit between two refs at which a bug came or went.
func (a Asker) Blame(ctx context.Context, bug store.Bug, good, bad string) (int64, error) {
	base, errGood := parseRef(good)
	head, errBad := parseRef(bad)
	if err := cmp.Or(errGood, errBad); err != nil {
		return 0, err
	} else if bug.Outcome != verdict.Reproduced || !bug.Measured.Shown() {
		return 0, errNotReproduced
	}
	return a.ask(ctx, store.AddInvestigationParams{Kind: workflow.Blame, BugID: &bug.ID, Base: base, Head: head}, bug)
}

// RunOnDefaultBranch asks whether the default branch has one of the repository's bugs.
func (a Asker) RunOnDefaultBranch(ctx context.Context, s triage.Subject) (int64, error) {
	if !s.Repository.HasSource() || s.Repository.Provider != s.Bug.Provider || s.Issue.Restricted {
		return 0, triage.Refuse("This issue is not in a connected repository that has the provider's source.")
	} else if s.Bug.Outcome != verdict.Reproduced || !s.Bug.Measured.Shown() {
		return 0, errNotReproduced
	}
	return a.ask(ctx, store.AddInvestigationParams{Kind: workflow.DefaultBranch}, s.Bug)
}

func move(ctx context.Context, q *store.Queries, to store.MoveInvestigationParams, from ...workflow.InvestigationState) (bool, error) {
	for _, state := range from {
		to.FromStates = append(to.FromStates, string(state))
	}
	rows, err := q.MoveInvestigation(ctx, to)
	return rows > 0, err
}

// Start lets a fork's commit be compiled. It is the commit that the maintainer was shown: a later push has outdated the investigation.
func (a Asker) Start(ctx context.Context, i Investigation) error {
	return a.Store.InTx(ctx, func(tx *store.Tx) error {
		queued := store.MoveInvestigationParams{ID: i.ID, State: workflow.InvestigationQueued, AskedBy: a.Name}
		if moved, err := move(ctx, tx.Queries, queued, workflow.InvestigationHeld); err != nil || !moved {
			return cmp.Or(err, triage.Refuse("It no longer waits for a maintainer. The pull request may have a newer commit."))
		}
		return tx.QueueInvestigation(ctx, i.ID, workflow.ForPerson)
	})
}

// Cancel ends an investigation that waits or runs, and so a release check's probes.
func (a Asker) Cancel(ctx context.Context, i Investigation) error {
	for _, row := range append(slices.Clone(i.Probes), i.Investigation) {
		end := store.EndInvestigationParams{
			ID: row.ID, State: workflow.InvestigationFailed, Summary: "Cancelled by " + a.Name + ".", Outcome: row.Outcome,
		}
		if _, err := a.Store.EndInvestigation(ctx, end); err != nil {
			return err
		}
	}
	return nil
}
