package githubsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (w *writer) bury(ctx context.Context, kind string, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	return w.tx.Bury(ctx, store.BuryParams{Kind: kind, GithubIds: ids})
}

func (w *writer) deleteIssue(ctx context.Context, githubID int64) error {
	if _, err := w.tx.DeleteIssueByGithubID(ctx, githubID); err != nil {
		return err
	}
	return w.bury(ctx, anIssue, githubID)
}

func (w *writer) deleteComments(ctx context.Context, githubIDs ...int64) error {
	if _, err := w.tx.DeleteCommentsByGithubID(ctx, githubIDs); err != nil {
		return err
	}
	return w.bury(ctx, aComment, githubIDs...)
}

// hideIssue keeps an issue that GitHub no longer shows, with all work on it, for its maintainers.
// It is shown again when GitHub lists it.
func (w *writer) hideIssue(ctx context.Context, githubID int64) error {
	issue, err := w.tx.GetIssueByGithubID(ctx, githubID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(w.tx.RestrictIssue(ctx, store.RestrictIssueParams{ID: issue.ID, Restricted: true}), w.forget(ctx, anIssue, githubID))
}

// moveIssue follows a transfer into the writer's repository. The issue keeps its bug, and so the maintainers' work.
func (w *writer) moveIssue(ctx context.Context, oldID int64, to github.Issue) error {
	old, err := w.tx.GetIssueByGithubID(ctx, oldID)
	if err == nil && *old.RepositoryID != w.repository.ID {
		err = w.moveRow(ctx, old, to)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if oldID == to.ID {
		return nil
	}
	return w.bury(ctx, anIssue, oldID)
}

// moveRow replaces a copy that arrived before the news of the transfer. If somebody has worked
// on that copy, both are kept, and the old issue is hidden.
func (w *writer) moveRow(ctx context.Context, old store.Issue, to github.Issue) error {
	early, err := w.tx.FindIssue(ctx, store.FindIssueParams{RepositoryID: &w.repository.ID, Number: to.Number})
	if err == nil {
		if deleted, err := w.tx.DeleteUntouchedIssue(ctx, early.ID); err != nil || deleted == 0 {
			return cmp.Or(err, w.hideIssue(ctx, *old.GithubID))
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	w.unread = append(w.unread, old.ID)
	move := store.MoveIssueParams{ID: old.ID, RepositoryID: &w.repository.ID, Number: to.Number, GithubID: &to.ID, URL: string(to.URL)}
	return w.tx.MoveIssue(ctx, move)
}

// refetchComments makes an issue's comments those that GitHub has.
func (f *Syncer) refetchComments(
	ctx context.Context, repository store.Repository, issueID int64, number int32, backlogEnds time.Time,
) error {
	// A comment that a delivery brings during the fetch is not in this list, and so is kept.
	gone, err := f.Store.CommentIDs(ctx, issueID)
	if err != nil {
		return err
	}
	comments, err := f.GitHub.CommentsOn(ctx, repository.Name, number)
	if err != nil {
		return err
	}
	for _, c := range comments {
		gone = slices.DeleteFunc(gone, func(id int64) bool { return id == c.ID })
		if c.IssueNumber() != number || !strings.Contains(strings.ToLower(c.IssueURL), strings.ToLower("/"+repository.Name+"/")) {
			return github.ErrNotFound // The issue was transferred, and GitHub redirected us.
		}
	}
	return f.write(ctx, func(tx *store.Tx) error {
		w := writer{tx: tx, repository: repository}
		// No tombstone is left, because GitHub also hides a flagged account's comments, and may show them again.
		if _, err := tx.DeleteCommentsByGithubID(ctx, gone); err != nil {
			return err
		}
		if err := w.forget(ctx, aComment, gone...); err != nil {
			return err
		}
		if err := w.saveComments(ctx, comments, backlogEnds); err != nil {
			return err
		}
		return tx.SetCommentCount(ctx, store.SetCommentCountParams{
			ID: issueID, CommentCount: int32(len(comments)),
		}) //nolint:gosec // at most 10,000
	})
}

// forget drops the deliveries that quote what GitHub no longer shows.
func (w *writer) forget(ctx context.Context, kind string, githubIDs ...int64) error {
	for _, id := range githubIDs {
		if err := w.tx.DeleteDeliveriesQuoting(ctx, quote(kind, id)); err != nil {
			return err
		}
	}
	return nil
}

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
		return errors.Join(w.saveList(ctx, []github.Issue{issue}, s.row.CreatedAt), readLater(ctx, w.tx, w.unread, true))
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
