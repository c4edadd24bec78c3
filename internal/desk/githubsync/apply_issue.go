package githubsync

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// newFor is how long an issue counts as new when its "opened" delivery has not come.
const newFor = 24 * time.Hour

func (w *writer) applyIssue(ctx context.Context, e github.Event, received time.Time) (string, error) {
	switch {
	case e.Action == "deleted":
		return "Deleted the issue.", w.deleteIssue(ctx, e.Issue.ID)
	case e.Action == "transferred":
		return w.applyTransfer(ctx, e, received)
	case e.Issue.PullRequest != nil:
		return "", ignoredError("A pull request is followed by its own events.")
	case e.Changes.OldIssue != nil:
		if err := w.moveIssue(ctx, e.Changes.OldIssue.ID, *e.Issue); err != nil {
			return "", err
		}
	}
	late, err := w.saveDelivered(ctx, e, received)
	if err == nil && late {
		err = ignoredError("A newer state of the issue is stored.")
	}
	return "Stored the issue.", err
}

// applyTransfer follows an issue into its new repository, which it adds if need be.
func (w *writer) applyTransfer(ctx context.Context, e github.Event, received time.Time) (string, error) {
	to, moved := e.Changes.NewRepository, e.Changes.NewIssue
	if to == nil || moved == nil {
		return "Hid the issue, since the delivery does not say where it went.", w.hideIssue(ctx, e.Issue.ID)
	}
	err := w.enter(ctx, *to, reported)
	if err == nil {
		err = w.moveIssue(ctx, e.Issue.ID, *moved)
	}
	if err == nil {
		_, err = w.saveDelivered(ctx, github.Event{Action: "opened", Issue: moved}, received)
	}
	return "Moved the issue to " + to.Name + ".", err
}

// saveDelivered stores the issue that an event carries, unless a newer state of it is stored.
func (w *writer) saveDelivered(ctx context.Context, e github.Event, received time.Time) (late bool, err error) {
	issue := *e.Issue
	if issue.State == "" {
		return false, ignoredError("The delivery holds only a part of the issue.")
	}
	if err := w.unlessBuried(ctx, anIssue, issue.ID); err != nil {
		return false, err
	}
	row := w.issueRow(issue)
	row.OpenedBy = promptedBy(issue.User, issue.CreatedAt, received.Add(-newFor))
	// A changed text may start a run, whichever kind of delivery brings it first.
	row.EditedBy = promptedBy(issue.User, received, time.Time{})
	if e.Action == "edited" && e.Comment == nil {
		row.OpenedBy = row.EditedBy
	}
	stored, err := w.tx.GetIssueByGithubID(ctx, issue.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return false, err
	case stored.UpdatedAt != nil && stored.UpdatedAt.Equal(issue.UpdatedAt):
		row = withinOneSecond(stored, row, e)
	case stored.UpdatedAt != nil:
		late = stored.UpdatedAt.After(issue.UpdatedAt)
	}
	if stored.CommentCount < 0 { // The comments are still to be fetched after a transfer.
		row.CommentCount = stored.CommentCount
	}
	if err := errors.Join(w.saveMilestoneOf(ctx, issue), w.tx.SaveIssues(ctx, []store.SaveIssuesParams{row}).Close()); err != nil {
		return false, err
	}
	if stored, err = w.tx.GetIssueByGithubID(ctx, issue.ID); errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	if err == nil && (e.Action == "opened" || e.Action == "reopened") {
		// This includes a bot's issue, since a nightly test may file its failures as bugs.
		author := string(cmp.Or(e.Sender.Login, issue.User.Login, ghost))
		err = w.tx.PromptNewIssue(ctx, store.PromptNewIssueParams{ID: stored.ID, Author: author})
	}
	w.unread = append(w.unread, stored.ID)
	return late, err
}

// withinOneSecond takes from a delivery only the change that it is about. GitHub's
// times have no fractions, and an issue is often opened and labelled in the same second.
func withinOneSecond(stored store.Issue, delivered store.SaveIssuesParams, e github.Event) store.SaveIssuesParams {
	row := delivered
	row.Title, row.Body, row.Labels = stored.Title, stored.Body, stored.Labels
	row.Closed, row.NotPlanned, row.MilestoneID = stored.Closed, stored.NotPlanned, stored.MilestoneID
	if e.Action != "typed" && e.Action != "untyped" {
		row.IssueType = stored.IssueType
	}
	row.CommentCount = max(stored.CommentCount, delivered.CommentCount)
	replaces := func(change *github.Change, text string) bool {
		return e.Changes.Title == nil && e.Changes.Body == nil || change != nil && string(change.From) == text
	}
	switch action := e.Action; {
	case e.Comment != nil:
	case action == "edited":
		if replaces(e.Changes.Title, stored.Title) {
			row.Title = delivered.Title
		}
		if replaces(e.Changes.Body, stored.Body) {
			row.Body = delivered.Body
		}
	case action == "closed" || action == "reopened":
		row.Closed, row.NotPlanned = delivered.Closed, delivered.NotPlanned
	case action == "milestoned", action == "demilestoned" &&
		(e.Milestone == nil || stored.MilestoneID != nil && *stored.MilestoneID == e.Milestone.ID):
		row.MilestoneID = delivered.MilestoneID
	case action == "labeled" && e.Label != nil && !slices.Contains(row.Labels, string(e.Label.Name)):
		row.Labels = append(row.Labels, string(e.Label.Name))
	case action == "unlabeled" && e.Label != nil:
		row.Labels = slices.DeleteFunc(row.Labels, func(name string) bool { return name == string(e.Label.Name) })
	}
	return row
}

func (w *writer) applyComment(ctx context.Context, e github.Event, received time.Time) (string, error) {
	if e.Issue.PullRequest != nil {
		return "Queued the command.", w.notePullCommand(ctx, e)
	}
	if e.Action == "deleted" {
		stored, err := w.tx.GetIssueByGithubID(ctx, e.Issue.ID)
		if err == nil {
			w.unread = append(w.unread, stored.ID)
		} else if !errors.Is(err, store.ErrNotFound) {
			return "", err
		}
		return "Deleted the comment.", w.deleteComments(ctx, e.Comment.ID)
	}
	if err := w.unlessBuried(ctx, aComment, e.Comment.ID); err != nil {
		return "", err
	}
	if _, err := w.saveDelivered(ctx, e, received); err != nil {
		return "", err
	}
	row := w.commentRow(*e.Comment, e.Issue.Number, promptedBy(e.Comment.User, received, time.Time{}))
	row.WinsTie = e.Action == "edited"
	err := w.tx.SaveComments(ctx, []store.SaveCommentsParams{row}).Close()
	if err == nil && e.Action == "created" {
		err = w.noteCommand(ctx, *e.Comment, time.Time{})
	}
	return "Stored the comment.", err
}

// command is a comment's first line, so that none is obeyed from a quotation or a fence.
var command = regexp.MustCompile(`^\s*/reprodesk(?:[ \t]+([^\n]*))?(?:\n|$)`)

// noteCommand queues the command in a comment, once. An edited comment is ignored, since somebody else may have edited it.
func (w *writer) noteCommand(ctx context.Context, c github.Comment, backlogEnds time.Time) error {
	m := command.FindStringSubmatch(string(c.Body))
	if m == nil || !c.UpdatedAt.Equal(c.CreatedAt) || promptedBy(c.User, c.CreatedAt, backlogEnds) == "" {
		return nil
	}
	issues, err := w.tx.AddCommand(ctx, c.ID)
	if err != nil || len(issues) == 0 {
		return err
	}
	return w.tx.Enqueue(ctx, store.CommandArgs{
		IssueID: issues[0], CommentID: c.ID, AuthorID: c.User.ID, Author: string(c.User.Login), Line: m[1],
	}, nil)
}

// notePullCommand queues the one command that a pull request takes. Its comments are not stored.
func (w *writer) notePullCommand(ctx context.Context, e github.Event) error {
	c := e.Comment
	m := command.FindStringSubmatch(string(c.Body))
	if m == nil || e.Action != "created" || !strings.EqualFold(strings.TrimSpace(m[1]), "check") {
		return ignoredError("A comment on a pull request.")
	}
	return w.tx.Enqueue(ctx, store.PullArgs{
		RepositoryID: w.repository.ID, Number: e.Issue.Number, CommentedAt: c.CreatedAt,
		Command: &store.CommandArgs{CommentID: c.ID, AuthorID: c.User.ID, Author: string(c.User.Login)},
	}, nil)
}
