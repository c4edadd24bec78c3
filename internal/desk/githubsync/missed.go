package githubsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// These steps of a sync find the deletions whose delivery was missed.

// maxRecounts bounds the requests that one sync spends on single issues' comments.
const maxRecounts = 50

// checkUnseen asks about each issue that a full list did not have.
func (s *syncRun) checkUnseen(ctx context.Context) error {
	if !s.full() {
		return nil
	}
	unseen, err := s.Store.UnseenIssues(ctx, store.UnseenIssuesParams{RepositoryID: s.repository.ID, Since: *s.row.FullBeganAt})
	for i := 0; err == nil && i < len(unseen); i++ {
		err = s.checkIssue(ctx, unseen[i])
	}
	return err
}

// checkIssue deletes an issue only if GitHub says that it was deleted. One that cannot be reached is hidden.
func (s *syncRun) checkIssue(ctx context.Context, old store.UnseenIssuesRow) error {
	var home github.Repository
	issue, answer := s.GitHub.Issue(ctx, s.repository.Name, old.Number)
	if answer == nil {
		home, answer = s.GitHub.Repository(ctx, cmp.Or(issue.RepositoryName(), s.repository.Name))
	}
	return s.save(ctx, fmt.Sprintf("Checked #%d", old.Number), func(w *writer) error {
		switch {
		case errors.Is(answer, github.ErrDeleted):
			return w.deleteIssue(ctx, old.GithubID)
		case github.IsOutOfReach(answer):
			return w.hideIssue(ctx, old.GithubID)
		case answer != nil:
			return answer
		}
		if err := w.enter(ctx, home, asked); err != nil {
			return err
		}
		if err := w.moveIssue(ctx, old.GithubID, issue); err != nil {
			return err
		}
		return errors.Join(w.saveList(ctx, []github.Issue{issue}, s.row.CreatedAt), readLater(ctx, w.tx, w.unread))
	})
}

// recount finds deleted comments, which no list shows.
func (s *syncRun) recount(ctx context.Context) error {
	issues, err := s.Store.MiscountedIssues(ctx, store.MiscountedIssuesParams{RepositoryID: s.repository.ID, Most: maxRecounts})
	if err != nil {
		return fmt.Errorf("counting the comments: %w", err)
	}
	for _, issue := range issues {
		err := s.refetchComments(ctx, s.repository, issue.ID, issue.Number, s.row.CreatedAt)
		if err != nil && !errors.Is(err, github.ErrNotFound) && !errors.Is(err, github.ErrDeleted) {
			return err
		}
	}
	return nil
}
