package publish

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// tellLocked is all that a locked issue gets: its summary is corrected, and it is told that its fix has failed.
// Many providers lock every issue a month after it closes, which is before most regressions. GitHub lets a
// person with write access comment there, but not an App. So where the comment is refused, a new issue is opened.
func (p *publication) tellLocked(ctx context.Context, a Answer) error {
	if !a.Call.Urgent {
		a.Opens, a.Call = false, Call{}
	}
	p.checked = true
	written := p.written
	err := p.comment(ctx, a)
	if !errors.Is(err, github.ErrRefused) {
		return err
	}
	if p.written = written; !a.Call.Urgent || !p.isNews(a.Call) {
		return cmp.Or(p.save(ctx), err)
	}
	p.written.Posting = &store.Posting{Nonce: rand.Text(), Call: a.Call.Key, AsIssue: true}
	if err := p.save(ctx); err != nil {
		return err
	}
	text := fmt.Sprintf("%sThis is about #%d, which is locked.\n\n%s", mark(p.written.Posting.Nonce), p.Issue.Number, a.Summary)
	if err := p.GitHub.Open(ctx, p.Repository.Name, fmt.Sprintf("The bug of #%d is back", p.Issue.Number), text); err != nil {
		return err
	}
	p.posted(0)
	return p.save(ctx)
}
