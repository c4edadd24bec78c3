package desk

import (
	"context"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// seesCode reports whether the viewer may see what was found in a repository's code. With none connected, nothing says that it is public.
func (s Session) seesCode(r store.Repository) bool {
	return s.Audience.Sees(workflow.Admins) || s.Has(github.Reader, r.ID) || r.ID != 0 && (!r.Private || s.Audience.Sees(workflow.Members))
}

// Investigation returns one, with who may act on it. The Asker is nil for a viewer who may only read it.
func (s Session) Investigation(ctx context.Context, id int64) (investigate.Investigation, *investigate.Asker, error) {
	i, err := investigate.Open(ctx, s.store.Queries, id)
	owner := i.Repository
	switch {
	case err != nil:
	case i.BugID != nil && len(i.Bugs) > 0:
		var subject triage.Subject
		subject, err = s.Open(ctx, i.Bugs[0].IssueID)
		owner = subject.Repository
	case !s.seesCode(owner):
		err = ErrNotFound
	}
	if err != nil {
		return investigate.Investigation{}, nil, err
	}
	if !s.Maintains(owner) {
		i.Progress = ""
		return i, nil, nil
	}
	return i, &investigate.Asker{Store: s.store, Repository: i.Repository, Provider: i.Provider, Name: s.Name}, nil
}

// InvestigationsOf returns the newest investigations of an issue's bug.
func (s Session) InvestigationsOf(ctx context.Context, of triage.Subject, most int32) ([]investigate.Investigation, error) {
	all, err := investigate.OfBug(ctx, s.store.Queries, of.Issue, most)
	// An issue that was transferred keeps those of its old repository.
	return slices.DeleteFunc(all, func(i investigate.Investigation) bool { return i.BugID == nil && !s.seesCode(i.Repository) }), err
}

// Investigations returns a provider's newest, but for blames. With a resource type, it returns the probes of that.
func (s Session) Investigations(ctx context.Context, provider, resource string) (seen []InvestigationEntry, err error) {
	if canonical, _ := scenario.ParseProvider(provider); canonical != provider || canonical == "" {
		return nil, ErrNotFound
	}
	rows, err := s.store.InvestigationsOfProvider(ctx, store.InvestigationsOfProviderParams{Provider: provider, Resource: resource, Most: 50})
	underWay, errUnderWay := s.store.ReleaseChecksUnderWay(ctx, provider)
	err = errors.Join(err, errUnderWay)
	for i := 0; err == nil && i < len(rows); i++ {
		if slices.Contains(underWay, rows[i].ID) {
			rows[i].State = workflow.InvestigationRunning
		}
		var repository store.Repository
		if repository, err = s.store.RepositoryOf(ctx, store.Issue{RepositoryID: rows[i].RepositoryID}); s.seesCode(repository) {
			seen = append(seen, rows[i])
		}
	}
	return seen, err
}

// AskAbout returns the viewer as one who asks about a provider, or ErrRole unless they maintain the repository that has its source.
func (s Session) AskAbout(ctx context.Context, provider string) (investigate.Asker, error) {
	if canonical, _ := scenario.ParseProvider(provider); canonical != provider || canonical == "" {
		return investigate.Asker{}, ErrNotFound
	}
	repository, err := s.store.SourceOf(ctx, provider)
	if err == nil && !s.Maintains(repository) {
		err = ErrRole
	}
	return investigate.Asker{Store: s.store, Repository: repository, Provider: provider, Name: s.Name}, err
}

// AskAboutIssue is AskAbout for an issue that the viewer may act on. Its readers must not learn of another repository that is private.
func (s Session) AskAboutIssue(ctx context.Context, of triage.Subject) (a investigate.Asker, err error) {
	a = investigate.Asker{Store: s.store, Repository: of.Repository, Provider: of.Bug.Provider, Name: s.Name}
	if !of.Repository.HasSource() || of.Repository.Provider != a.Provider {
		if a.Repository, err = s.store.SourceOf(ctx, a.Provider); a.Repository.Private {
			a.Repository = store.Repository{}
		}
	}
	return a, err
}
