package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// A writer changes the copy of one repository, in one transaction.
type writer struct {
	tx         *store.Tx
	repository store.Repository
	// unread collects the issues that a changed pull request, milestone or changelog bears on.
	unread []int64
}

// ghost is GitHub's name for a deleted account.
const ghost = "ghost"

// promptedBy returns who may set off a run with writing of a given time: nobody,
// where it is backlog or a bot's.
func promptedBy(user github.User, written, backlogEnds time.Time) string {
	if written.Before(backlogEnds.Truncate(time.Second)) || claim.RoleOf(string(user.Login), "", "") == claim.Bot {
		return ""
	}
	return cmp.Or(string(user.Login), ghost)
}

func milestoneID(m *github.Milestone) *int64 {
	if m == nil {
		return nil
	}
	return &m.ID
}

func (w *writer) issueRow(i github.Issue) store.SaveIssuesParams {
	row := store.SaveIssuesParams{
		RepositoryID: w.repository.ID, Number: i.Number, GithubID: i.ID, URL: string(i.URL), Title: string(i.Title), Body: string(i.Body),
		Author: string(i.User.Login), Association: string(i.Association), Labels: i.LabelNames(), MilestoneID: milestoneID(i.Milestone),
		Closed: i.Closed(), NotPlanned: i.Closed() && (i.StateReason == "not_planned" || i.StateReason == "duplicate"),
		CommentCount: i.Comments, OpenedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt,
	}
	if i.Reactions != nil {
		row.Reactions = &i.Reactions.Total
	}
	return row
}

// saveList stores a page of the issue list, which has the pull requests too.
func (w *writer) saveList(ctx context.Context, list []github.Issue, backlogEnds time.Time) error {
	var issues []store.SaveIssuesParams
	var pulls []github.Issue
	for _, i := range list {
		if i.PullRequest != nil {
			pulls = append(pulls, i)
			continue
		}
		row := w.issueRow(i)
		row.OpenedBy, row.EditedBy = promptedBy(i.User, i.CreatedAt, backlogEnds), promptedBy(i.User, i.UpdatedAt, backlogEnds)
		issues = append(issues, row)
	}
	if err := w.tx.SaveIssues(ctx, issues).Close(); err != nil {
		return fmt.Errorf("storing issues: %w", err)
	}
	return w.savePulls(ctx, pulls...)
}

func (w *writer) savePulls(ctx context.Context, pulls ...github.Issue) error {
	rows := make([]store.SavePullRequestsParams, len(pulls))
	for n, p := range pulls {
		rows[n] = store.SavePullRequestsParams{
			RepositoryID: w.repository.ID, Number: p.Number, URL: string(p.URL), Title: string(p.Title), Author: string(p.User.Login),
			Association: string(p.Association), State: "open", Closes: github.Closes(string(p.Body), w.repository.Name),
			MilestoneID: milestoneID(p.Milestone), OpenedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt,
		}
		if p.PullRequest.MergedAt != nil {
			rows[n].State = "merged"
		} else if p.Closed() {
			rows[n].State = "closed"
		}
	}
	var changed []int32
	var failure error
	w.tx.SavePullRequests(ctx, rows).Query(func(_ int, numbers []int32, err error) {
		changed, failure = append(changed, numbers...), cmp.Or(failure, err)
	})
	if failure != nil {
		return fmt.Errorf("storing pull requests: %w", failure)
	}
	return w.markFixes(ctx, changed, nil)
}

func (w *writer) markFixes(ctx context.Context, numbers []int32, milestones []int64) error {
	if len(numbers)+len(milestones) == 0 {
		return nil
	}
	ids, err := w.tx.MarkFixesUnread(ctx, store.MarkFixesUnreadParams{RepositoryID: w.repository.ID, Numbers: numbers, Milestones: milestones})
	w.unread = append(w.unread, ids...)
	return err
}

func (w *writer) commentRow(c github.Comment, number int32, writtenBy string) store.SaveCommentsParams {
	return store.SaveCommentsParams{
		RepositoryID: w.repository.ID, Number: number, GithubID: c.ID, URL: string(c.URL), Author: string(c.User.Login),
		Association: string(c.Association), Body: string(c.Body), PostedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt, WrittenBy: writtenBy, WinsTie: true,
	}
}

func (w *writer) saveComments(ctx context.Context, comments []github.Comment, backlogEnds time.Time) error {
	rows := make([]store.SaveCommentsParams, len(comments))
	for n, c := range comments {
		rows[n] = w.commentRow(c, c.IssueNumber(), promptedBy(c.User, c.UpdatedAt, backlogEnds))
	}
	if err := w.tx.SaveComments(ctx, rows).Close(); err != nil {
		return fmt.Errorf("storing comments: %w", err)
	}
	for _, c := range comments {
		if err := w.noteCommand(ctx, c, backlogEnds); err != nil {
			return err
		}
	}
	return nil
}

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

// moveIssue follows a transfer into the writer's repository. The issue keeps its
// bug, and so the scenario that a person may have edited.
func (w *writer) moveIssue(ctx context.Context, oldID int64, to github.Issue) error {
	old, err := w.tx.GetIssueByGithubID(ctx, oldID)
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return err
	case *old.RepositoryID != w.repository.ID:
		there, err := w.tx.FindIssue(ctx, store.FindIssueParams{RepositoryID: &w.repository.ID, Number: to.Number})
		if err == nil {
			err = w.tx.DeleteIssue(ctx, there.ID) // it arrived before the word of its transfer
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		move := store.MoveIssueParams{ID: old.ID, RepositoryID: &w.repository.ID, Number: to.Number, GithubID: &to.ID, URL: string(to.URL)}
		if err := w.tx.MoveIssue(ctx, move); err != nil {
			return err
		}
		w.unread = append(w.unread, old.ID)
	}
	if oldID == to.ID {
		return nil
	}
	return w.bury(ctx, anIssue, oldID)
}

// refetchComments makes an issue's comments those that GitHub has.
func (f *Follower) refetchComments(ctx context.Context, repository store.Repository, issueID int64, number int32, backlogEnds time.Time) error {
	// One that a delivery brings during the fetch is not in this list, and stays.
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
			return github.ErrNotFound // a redirect led to where the issue went
		}
	}
	return f.write(ctx, func(tx *store.Tx) error {
		w := writer{tx: tx, repository: repository}
		// No tombstone: GitHub also hides the comments of a flagged account, for a while.
		if _, err := tx.DeleteCommentsByGithubID(ctx, gone); err != nil {
			return err
		}
		if err := w.forget(ctx, aComment, gone...); err != nil {
			return err
		}
		if err := w.saveComments(ctx, comments, backlogEnds); err != nil {
			return err
		}
		return tx.SetCommentCount(ctx, store.SetCommentCountParams{ID: issueID, CommentCount: int32(len(comments))}) //nolint:gosec // at most 10,000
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
