package githubsync

import (
	"context"
	"regexp"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// command is a comment's first line, so that none is obeyed from a quotation or a fence.
var command = regexp.MustCompile(`^\s*/reprodesk(?:[ \t]+([^\n]*))?(?:\n|$)`)

// noteCommand queues the command in a comment, once. An edit gives none: it may be somebody else's.
func (w *writer) noteCommand(ctx context.Context, c github.Comment, backlogEnds time.Time) error {
	m := command.FindStringSubmatch(string(c.Body))
	if m == nil || !c.UpdatedAt.Equal(c.CreatedAt) || promptedBy(c.User, c.CreatedAt, backlogEnds) == "" {
		return nil
	}
	issues, err := w.tx.AddCommand(ctx, c.ID)
	if err != nil || len(issues) == 0 {
		return err
	}
	return w.tx.Enqueue(ctx, store.CommandArgs{IssueID: issues[0], CommentID: c.ID, AuthorID: c.User.ID, Author: string(c.User.Login), Line: m[1]}, nil)
}
