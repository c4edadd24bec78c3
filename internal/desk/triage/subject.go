package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Subject is an issue with its repository and its bug.
type Subject struct {
	Issue      store.Issue
	Repository store.Repository
	Bug        store.Bug

	store *store.Store
}

// Open returns an issue. It returns store.ErrNotFound if there is none, or the audience may not see it.
func Open(ctx context.Context, s *store.Store, issueID int64, audience workflow.Audience) (Subject, error) {
	subject, err := open(ctx, s.Queries, issueID, audience)
	subject.store = s
	return subject, err
}

// open reads an issue's rows, also inside a transaction.
func open(ctx context.Context, s *store.Queries, issueID int64, audience workflow.Audience) (subject Subject, err error) {
	if subject.Issue, err = s.GetIssue(ctx, issueID); err == nil {
		subject.Repository, err = s.RepositoryOf(ctx, subject.Issue)
	}
	if err == nil && (subject.Issue.BugID == nil || !audience.Sees(subject.Issue.Audience)) {
		err = store.ErrNotFound
	}
	if err == nil {
		subject.Bug, err = s.GetBug(ctx, *subject.Issue.BugID)
	}
	if err != nil {
		return Subject{}, fmt.Errorf("loading issue %d: %w", issueID, err)
	}
	return subject, nil
}

// OpenAll returns, by id, those of the issues that Open would.
func OpenAll(ctx context.Context, s *store.Store, issueIDs []int64, audience workflow.Audience) (map[int64]*Subject, error) {
	rows, err := s.IssuesWithBugs(ctx, issueIDs)
	if err != nil {
		return nil, fmt.Errorf("loading %d issues: %w", len(issueIDs), err)
	}
	subjects, repositories := map[int64]*Subject{}, map[int64]store.Repository{}
	for _, row := range rows {
		var id int64
		if row.Issue.RepositoryID != nil {
			id = *row.Issue.RepositoryID
		}
		if _, loaded := repositories[id]; !loaded {
			if repositories[id], err = s.RepositoryOf(ctx, row.Issue); err != nil {
				return nil, err
			}
		}
		if audience.Sees(row.Issue.Audience) {
			subjects[row.Issue.ID] = &Subject{Issue: row.Issue, Repository: repositories[id], Bug: row.Bug, store: s}
		}
	}
	return subjects, nil
}

// MayShow reports whether all who read this issue may read the other too. It is checked on every use, since a repository may
// turn private after the two were linked.
func (s Subject) MayShow(other Subject) bool {
	sameRepository := other.Repository.ID == s.Repository.ID
	return other.Issue.Audience == workflow.Everybody || sameRepository && s.Issue.Audience.Sees(other.Issue.Audience)
}

// As returns somebody who acts on the issue under a name.
func (s Subject) As(name string) Actor { return Actor{Store: s.store, BugID: s.Bug.ID, Name: name} }

// Notes returns the maintainers' notes, oldest first.
func (s Subject) Notes(ctx context.Context) ([]store.Note, error) {
	return s.store.NotesOfBug(ctx, s.Bug.ID)
}

// Checks returns the newest results that a provider's CI has reported.
func (s Subject) Checks(ctx context.Context, most int32) ([]store.Check, error) {
	return s.store.ChecksOfBug(ctx, store.ChecksOfBugParams{BugID: s.Bug.ID, Most: most})
}

// Revisions lists the revisions of the scenario, newest first.
func (s Subject) Revisions(ctx context.Context) ([]store.ScenariosOfBugRow, error) {
	return s.store.ScenariosOfBug(ctx, s.Bug.ID)
}

// LoadRevision returns one revision of the scenario.
func (s Subject) LoadRevision(ctx context.Context, number int32) (store.Revision, error) {
	return s.store.LoadRevision(ctx, s.Bug.ID, number)
}

// RunsOf lists the runs of a scenario that count, oldest first, with the judge's own verdicts.
func (s Subject) RunsOf(ctx context.Context, sc scenario.Scenario) ([]store.RunsOfScenarioRow, error) {
	return s.store.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: s.Bug.ID, Scenario: sc.Hash()})
}

// LoadRun returns a run's whole record.
func (s Subject) LoadRun(ctx context.Context, id int64) (record.Run, error) {
	return s.store.LoadRun(ctx, s.Bug.ID, id)
}

// Proposals lists what bots have proposed, newest first. With before, it lists those older than that proposal.
func (s Subject) Proposals(ctx context.Context, before int64, most int32) ([]store.ProposalsOfBugRow, error) {
	return s.store.ProposalsOfBug(ctx, store.ProposalsOfBugParams{BugID: s.Bug.ID, Before: before, Most: most})
}

// HeldProposals returns the newest few proposals that wait for a maintainer.
func (s Subject) HeldProposals(ctx context.Context) ([]store.Proposal, error) {
	return s.store.HeldProposals(ctx, s.Bug.ID)
}

// Name is "#12", or "report 3" for a saved thread with no number.
func (s Subject) Name() string { return s.Issue.Name() }

var reference = regexp.MustCompile(`(?i)^(?:(?:https?://[^/]+/)?([\w.-]+/[\w.-]+)(?:/issues/|#)|(report ` +
	`?|(?:https?://[^/]+)?/issues/)|#?)(\d{1,9})(?:[/?#].*)?$`)

// Resolve returns the id of the issue that somebody names while looking at others:
// "#12" or "12" in the same repository, "owner/name#12", "report 3", or a URL of
// GitHub's or of this desk's.
func Resolve(ctx context.Context, among []Subject, text string) (int64, error) {
	m := reference.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return 0, Refuse("%.60q names no issue. Write #12, report 3, or its URL.", text)
	}
	number, _ := strconv.ParseInt(m[3], 10, 32)
	s, repository := among[0], m[1]
	switch {
	case m[2] != "":
		return number, nil
	case repository != "":
	case slices.ContainsFunc(among, func(other Subject) bool { return other.home() != s.home() }):
		return 0, Refuse("These issues are of several repositories. Write owner/name#%d, or its URL.", number)
	default:
		repository = s.home()
	}
	id, err := s.store.FindIssueByName(ctx, store.FindIssueByNameParams{Repository: repository, Number: int32(number)})
	if errors.Is(err, store.ErrNotFound) {
		return 0, nil // The caller then refuses a missing issue in the same words as a private one.
	}
	return id, err
}

// home is the repository whose issue "#12" means. For a saved thread that names none, it is its provider's.
func (s Subject) home() string {
	return cmp.Or(s.Repository.Name, strings.Replace(s.Bug.Provider, "/", "/terraform-provider-", 1))
}

// InVersion answers "is it fixed in my version?".
func (s Subject) InVersion(ctx context.Context, release string) (fix.Answer, error) {
	release, err := parseVersion(release)
	if err != nil {
		return fix.Answer{}, err
	}
	if s, err = s.Upheld(ctx); err != nil {
		return fix.Answer{}, err
	}
	known, err := work.Known(ctx, s.store.Queries, s.Bug)
	answer := fix.In(known, release)
	if ruling := s.Bug.Ruling; ruling != "" && ruling != workflow.Duplicate {
		answer.Sentence += " A maintainer has ruled on it (" + RulingName(ruling) + "), so new releases are not run."
	}
	return answer, err
}
