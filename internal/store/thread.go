package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Name is "#12", or "report 3" for an issue with no number.
func (i Issue) Name() string {
	if i.Number > 0 {
		return fmt.Sprint("#", i.Number)
	}
	return fmt.Sprint("report ", i.ID)
}

// Posts puts an issue and its comments together, without the files that they link.
func (q *Queries) Posts(ctx context.Context, issue Issue, repository Repository) (thread.Thread, error) {
	comments, err := q.CommentsOfIssue(ctx, issue.ID)
	if err != nil {
		return thread.Thread{}, fmt.Errorf("loading the comments of issue %d: %w", issue.ID, err)
	}
	t := thread.Thread{
		Repository: repository.Name, Number: int(issue.Number), URL: issue.URL, Title: redact.Text(issue.Title),
		Closed: issue.Closed, Labels: issue.Labels, Plain: issue.Plain,
		Posts: []thread.Post{
			{Author: issue.Author, Association: issue.Association, URL: issue.URL, CreatedAt: orZero(issue.OpenedAt), Text: issue.Body},
		},
	}
	for _, c := range slices.DeleteFunc(comments, func(c Comment) bool { return thread.IsOurs(c.Body) }) {
		t.Posts = append(t.Posts, thread.Post{
			Author: c.Author, Association: c.Association, URL: c.URL, CreatedAt: orZero(c.PostedAt), Text: c.Body,
		})
	}
	for i, post := range t.Posts {
		// Earlier releases stored the text as it was written.
		t.Posts[i].Text, t.Posts[i].Association = redact.Text(post.Text), repository.Association(post.Author, post.Association)
	}
	if issue.IssueType != "" {
		t.Labels = append(slices.Clone(t.Labels), "type: "+issue.IssueType)
	}
	return t, nil
}

// Thread is Posts with the Gists and attachments that were fetched for it.
func (q *Queries) Thread(ctx context.Context, issue Issue, repository Repository) (thread.Thread, error) {
	t, err := q.Posts(ctx, issue, repository)
	if err != nil || issue.GithubID == nil {
		return t, err
	}
	files, err := q.LinkedFiles(ctx, issue.ID)
	if err != nil {
		return thread.Thread{}, fmt.Errorf("loading the linked files of issue %d: %w", issue.ID, err)
	}
	for _, file := range files {
		t.Attach(file.URL, redact.Text(file.Text))
	}
	return t, nil
}

// SetThread replaces an issue's text and all of its comments.
func (tx *Tx) SetThread(ctx context.Context, issueID int64, t thread.Thread) error {
	body := t.Posts[0]
	err := tx.SetIssueText(ctx, SetIssueTextParams{
		ID: issueID, URL: t.URL, Title: redact.Text(t.Title), Body: redact.Text(body.Text), Plain: t.Plain, Author: body.Author,
		Association: body.Association, Closed: t.Closed, Labels: t.Labels, OpenedAt: orNull(body.CreatedAt),
	})
	if err == nil {
		err = tx.DeleteCommentsOfIssue(ctx, issueID)
	}
	var comments []AddCommentsParams
	for _, p := range t.Posts[1:] {
		comments = append(comments, AddCommentsParams{
			IssueID: issueID, URL: p.URL, Author: p.Author, Association: p.Association, Body: redact.Text(p.Text), PostedAt: orNull(p.CreatedAt),
		})
	}
	if err == nil && len(comments) > 0 {
		_, err = tx.AddComments(ctx, comments)
	}
	if err != nil {
		return fmt.Errorf("storing the thread: %w", err)
	}
	return nil
}

// SetClaims replaces those of an issue's claims that have one origin.
func (tx *Tx) SetClaims(ctx context.Context, issueID int64, origin string, claims []claim.Claim) error {
	err := tx.DeleteClaims(ctx, DeleteClaimsParams{IssueID: issueID, Origin: origin})
	for i := 0; err == nil && i < len(claims); i++ {
		err = tx.AddClaim(ctx, AddClaimParams{IssueID: issueID, Origin: origin, Claim: claims[i]})
	}
	if err != nil {
		return fmt.Errorf("storing the claims of issue %d: %w", issueID, err)
	}
	return nil
}

func orZero(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

func orNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
