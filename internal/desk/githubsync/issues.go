package githubsync

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// A writer changes the copy of one repository, in one transaction.
type writer struct {
	tx         *store.Tx
	repository store.Repository
	// delivered is that repository as the last delivery described it. The next one that says the same need not enter it again.
	delivered github.Repository
	// unread collects the issues that a changed pull request, milestone or changelog bears on.
	unread []int64
	// trustsDeliveries is set on github.com, where a repository that a delivery does not call private is public.
	trustsDeliveries bool
}

// ghost is GitHub's name for a deleted account.
const ghost = "ghost"

// promptedBy returns the login whose text may start a run. It returns "" for a bot, and for text written before backlogEnds.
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
		IssueType: string(i.Type.Name), CommentCount: i.Comments, OpenedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt,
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
	rows, numbers := make([]store.SavePullRequestsParams, len(pulls)), make([]int32, len(pulls))
	for n, p := range pulls {
		numbers[n] = p.Number
		rows[n] = store.SavePullRequestsParams{
			RepositoryID: w.repository.ID, Number: p.Number, URL: string(p.URL), Title: string(p.Title), Author: string(p.User.Login),
			Association: string(p.Association), State: "open", Closes: github.Closes(string(p.Body), w.repository.Name),
			Reverts: github.Reverts(p, w.repository.Name), MilestoneID: milestoneID(p.Milestone), OpenedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt,
		}
		if p.PullRequest.MergedAt != nil {
			rows[n].State = "merged"
		} else if p.Closed() {
			rows[n].State = "closed"
		}
	}
	var changed []int32
	var failure error
	w.tx.SavePullRequests(ctx, rows).Query(func(_ int, saved []int32, err error) {
		changed, failure = append(changed, saved...), cmp.Or(failure, err)
	})
	if failure != nil {
		return fmt.Errorf("storing pull requests: %w", failure)
	}
	reverts, err := w.tx.MergedReverts(ctx, w.repository.ID)
	for _, pull := range reverts { // The newest is first, so this follows the revert of a revert.
		if slices.Contains(changed, pull.Number) {
			changed = append(changed, pull.Reverts...)
		}
	}
	// Those that seem unchanged are looked at too, since a push shows in nothing that is stored but the time, in whole seconds.
	return cmp.Or(err, w.markFixes(ctx, changed, nil), w.tx.FollowPulls(ctx, w.repository, numbers, changed))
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
		Association: string(c.Association), Body: string(c.Body), PostedAt: c.CreatedAt,
		UpdatedAt: c.UpdatedAt, WrittenBy: writtenBy, WinsTie: true,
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
