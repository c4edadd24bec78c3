// Package publish answers on GitHub: a summary that is edited in place, a new
// comment where a person must act, labels and the assignee. It also obeys
// maintainers' commands in comments. It never closes an issue.
//
// The database marks an issue whose bug has changed. Publishing then compares what
// should stand there with what was written, so it can be repeated at any point.
package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Publisher writes to one GitHub.
type Publisher struct {
	Store  *store.Store
	GitHub *github.Client
}

const (
	// retryAfter is also the time for a comment whose answer was lost to show in the list.
	retryAfter = 2 * time.Minute
	// maxCalls bounds the comments on one issue, whatever its reporter edits.
	maxCalls = 5
)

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
	if err := p.Store.PutOffPublication(ctx, later); err != nil { // in case of a crash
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

// A publication is the work on one issue.
type publication struct {
	*Publisher
	triage.Subject
	written store.Written
	// checked is set once GitHub has said that the issue takes writes.
	checked bool
	// commented is set once there is a new comment.
	commented bool
}

var errLocked = errors.New("the issue is locked, or has moved")

func (p *publication) run(ctx context.Context, issueID int64) (err error) {
	if p.Subject, err = triage.Open(ctx, p.Store, issueID, true); err != nil {
		return err
	}
	settings, err := Load(ctx, p.Store, p.Repository.ID)
	if err != nil || settings.Mode != On {
		return err
	}
	if err = p.assign(ctx); err == nil {
		err = p.answer(ctx, settings)
	}
	if errors.Is(err, errLocked) {
		return nil
	}
	return err
}

func (p *publication) answer(ctx context.Context, settings Settings) error {
	// A result in mid-run is about to change, and a ruling ends write-back.
	duplicate := p.Bug.Ruling == store.Duplicate
	if p.Bug.Work != store.Idle || p.Bug.Ruling != "" && !duplicate {
		return nil
	}
	a, err := answerOn(ctx, p.Store, p.Subject, settings)
	if err != nil {
		return err
	}
	fresh := p.Issue.OpenedAt != nil && !p.Issue.OpenedAt.Before(settings.Since.Truncate(time.Second))
	if err := p.findPosted(ctx); err != nil {
		return err
	}
	if fresh || p.written.Comment != 0 {
		if err := p.comment(ctx, a); err != nil {
			return err
		}
	} else if !duplicate {
		a.Labels = nil // an older issue gets only what a person has decided
	}
	return p.label(ctx, a.Labels)
}

// check asks before the first write, as a lock is not among what is stored.
func (p *publication) check(ctx context.Context) error {
	if p.checked {
		return nil
	}
	issue, err := p.GitHub.Issue(ctx, p.Repository.Name, p.Issue.Number)
	if err == nil && (issue.Locked || issue.ID != *p.Issue.GithubID) {
		return errLocked
	}
	p.checked = err == nil
	return err
}

// write makes a change on GitHub, and stores what it has done to p.written.
func (p *publication) write(ctx context.Context, change func() error) error {
	if err := p.check(ctx); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return p.save(ctx)
}

func (p *publication) save(ctx context.Context) error {
	return p.Store.SaveWritten(ctx, store.SaveWrittenParams{IssueID: p.Issue.ID, Written: p.written})
}

func (p *publication) assign(ctx context.Context) error {
	from, to := p.written.Assignee, p.Bug.Assignee
	if !github.IsLogin(to) {
		to = ""
	}
	if from == to {
		return nil
	}
	return p.write(ctx, func() error {
		p.written.Assignee = to
		return p.GitHub.Reassign(ctx, p.Repository.Name, p.Issue.Number, from, to)
	})
}

// label puts back no label that somebody took off, except after a comment of ours:
// repositories' own automation clears some on any comment.
func (p *publication) label(ctx context.Context, want []string) error {
	add := slices.DeleteFunc(slices.Clone(want), func(l string) bool { return !p.commented && slices.Contains(p.written.Labels, l) })
	remove := slices.DeleteFunc(slices.Clone(p.written.Labels), func(l string) bool { return slices.Contains(want, l) })
	if len(add)+len(remove) == 0 {
		return nil
	}
	return p.write(ctx, func() error {
		p.written.Labels = want
		return p.GitHub.Relabel(ctx, p.Repository.Name, p.Issue.Number, add, remove)
	})
}

func mark(nonce string) string { return thread.OurMark + nonce + " -->\n" }

func (p *publication) comment(ctx context.Context, a Answer) error {
	w := &p.written
	if w.Comment == 0 {
		if !a.Opens {
			return nil
		}
		return p.post(ctx, store.Posting{Call: a.Call.Key, Digest: digest(a.Summary)}, a.Summary)
	}
	if !w.Withdrawn && w.Digest != digest(a.Summary) {
		err := p.write(ctx, func() error {
			err := p.GitHub.Edit(ctx, p.Repository.Name, w.Comment, mark("summary")+a.Summary)
			if w.Digest, w.Withdrawn = digest(a.Summary), errors.Is(err, github.ErrNotFound); w.Withdrawn {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	// An edit notifies nobody.
	if w.Withdrawn || a.Call.Key == "" || slices.Contains(w.Calls, a.Call.Key) || len(w.Calls) >= maxCalls {
		return nil
	}
	return p.post(ctx, store.Posting{Call: a.Call.Key}, a.Call.Text)
}

func (p *publication) post(ctx context.Context, posting store.Posting, text string) error {
	return p.write(ctx, func() error {
		posting.Nonce = rand.Text()
		p.written.Posting = &posting
		if err := p.save(ctx); err != nil {
			return err
		}
		id, err := p.GitHub.Post(ctx, p.Repository.Name, p.Issue.Number, mark(posting.Nonce)+text)
		if err == nil {
			p.posted(id)
		}
		return err
	})
}

func (p *publication) posted(id int64) {
	w := &p.written
	if w.Posting.Digest != "" {
		w.Comment, w.Digest = id, w.Posting.Digest
	}
	if w.Posting.Call != "" {
		w.Calls = append(w.Calls, w.Posting.Call)
	}
	w.Posting, p.commented = nil, true
}

// findPosted looks for a comment whose fate is unknown. Anybody can copy its
// mark, but only after it, so the first is ours.
func (p *publication) findPosted(ctx context.Context) error {
	if p.written.Posting == nil {
		return nil
	}
	comments, err := p.GitHub.CommentsOn(ctx, p.Repository.Name, p.Issue.Number)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(comments, func(c github.Comment) bool { return strings.HasPrefix(string(c.Body), mark(p.written.Posting.Nonce)) }); at >= 0 {
		p.posted(comments[at].ID)
	}
	p.written.Posting = nil
	return p.save(ctx)
}
