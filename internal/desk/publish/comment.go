package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// maxCalls bounds the comments on one issue, whatever its reporter edits.
const maxCalls = 5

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
