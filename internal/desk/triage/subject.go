package triage

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Subject is an issue with its repository and its bug.
type Subject struct {
	Issue      store.Issue
	Repository store.Repository
	Bug        store.Bug
}

// Open returns an issue. It returns store.ErrNotFound if there is none, or the audience may not see it.
func Open(ctx context.Context, s *store.Store, issueID int64, audience workflow.Audience) (subject Subject, err error) {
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
			subjects[row.Issue.ID] = &Subject{Issue: row.Issue, Repository: repositories[id], Bug: row.Bug}
		}
	}
	return subjects, nil
}

// MayShow reports whether all who read this issue may read the other too. A link
// between two issues outlasts the day on which one's repository turns private.
func (s Subject) MayShow(other Subject) bool {
	sameRepository := other.Repository.ID == s.Repository.ID
	return other.Issue.Audience == workflow.Everybody || sameRepository && s.Issue.Audience.Sees(other.Issue.Audience)
}
