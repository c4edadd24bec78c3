package githubsync

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// These steps of a sync find the deletions whose delivery was missed.

// maxRecounts bounds the requests that one sync spends on single issues' comments.
const maxRecounts = 50

// checkUnseen asks after each issue that a full list did not have.
func (s *syncRun) checkUnseen(ctx context.Context) error {
	if !s.full() {
		return nil
	}
	unseen, err := s.Store.UnseenIssues(ctx, store.UnseenIssuesParams{RepositoryID: s.repository.ID, Since: *s.row.FullBeganAt})
	if err != nil {
		return err
	}
	for _, old := range unseen {
		issue, err := s.GitHub.Issue(ctx, s.repository.Name, old.Number)
		if errors.Is(err, github.ErrNotFound) {
			// So it would be for every issue, had the credentials just lost the repository.
			if _, err := s.GitHub.Repository(ctx, s.repository.Name); err != nil {
				return err
			}
		} else if err != nil && !errors.Is(err, github.ErrDeleted) {
			return err
		}
		if err := s.save(ctx, fmt.Sprintf("Checked #%d", old.Number), func(w *writer) error { return s.settle(ctx, w, old, issue, err) }); err != nil {
			return err
		}
	}
	return nil
}

// settle acts on GitHub's answer about an unseen issue.
func (s *syncRun) settle(ctx context.Context, w *writer, old store.UnseenIssuesRow, issue github.Issue, answer error) error {
	if errors.Is(answer, github.ErrDeleted) {
		return w.deleteIssue(ctx, old.GithubID)
	}
	if answer == nil {
		rows, err := w.tx.FindRepositories(ctx, store.FindRepositoriesParams{Name: issue.RepositoryName()})
		if err != nil {
			return err
		}
		if len(rows) > 0 && rows[0].GithubID != nil {
			there := writer{tx: w.tx, repository: rows[0]}
			if err := there.moveIssue(ctx, old.GithubID, issue); err != nil {
				return err
			}
			return errors.Join(there.saveList(ctx, []github.Issue{issue}, s.row.CreatedAt), readLater(ctx, w.tx, there.unread))
		}
	}
	// It is hidden, or has gone where we do not follow. It may come back, so it gets no tombstone.
	return errors.Join(w.tx.DeleteIssue(ctx, old.ID), w.forget(ctx, anIssue, old.GithubID))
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
