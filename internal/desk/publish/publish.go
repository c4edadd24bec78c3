// Package publish answers on GitHub: a summary that is edited in place, a new
// comment where a person must act, labels and the assignee. It also obeys
// maintainers' commands in comments. It never closes an issue.
//
// The database marks an issue whose bug has changed. Publishing then compares what
// should stand there with what was written, so it can be repeated at any point.
package publish

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Publisher writes to one GitHub.
type Publisher struct {
	Store  *store.Store
	GitHub *github.Client
}

// retryAfter is also the time for a comment whose answer was lost to show in the list.
const retryAfter = 2 * time.Minute

// Publish brings GitHub up to date. One process does so at a time, as GitHub asks.
func (p *Publisher) Publish(ctx context.Context) error {
	if _, err := p.Store.NextPublication(ctx); errors.Is(err, store.ErrNotFound) {
		return nil
	}
	unlock, err := p.Store.TryLock(ctx, "write-back")
	if unlock == nil {
		return err
	}
	defer unlock()
	for {
		row, err := p.Store.NextPublication(ctx)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err == nil {
			err = p.attempt(ctx, row)
		}
		if err != nil {
			return fmt.Errorf("writing back to GitHub: %w", err)
		}
	}
}

// attempt notes GitHub's failures on the publication, and returns only the database's.
func (p *Publisher) attempt(ctx context.Context, row store.Publication) error {
	later := store.PutOffPublicationParams{IssueID: row.IssueID, NotBefore: time.Now().Add(retryAfter)}
	if err := p.Store.PutOffPublication(ctx, later); err != nil { // If we crash, it is tried again then.
		return err
	}
	done := store.FinishPublicationParams{IssueID: row.IssueID, Published: row.Changes}
	err := (&publication{Publisher: p, written: row.Written}).run(ctx, row.IssueID)
	switch limit, limited := errors.AsType[*github.LimitError](err); {
	case err == nil, errors.Is(err, store.ErrNotFound):
		return p.Store.FinishPublication(ctx, done)
	case errors.Is(err, github.ErrRefused), errors.Is(err, github.ErrNotFound), errors.Is(err, github.ErrDeleted):
		done.Problem = thread.Clean(err.Error())
		return p.Store.FinishPublication(ctx, done)
	case limited:
		later.NotBefore = limit.Until.Add(retryAfter)
	default:
		later.NotBefore = time.Now().Add(retryAfter)
	}
	later.Problem = thread.Clean(err.Error())
	return p.Store.PutOffPublication(ctx, later)
}
