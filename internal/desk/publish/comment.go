package publish

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
	if err := p.correctCalls(ctx, a); err != nil {
		return err
	}
	// An edit notifies nobody, so a call needs a comment of its own.
	if !p.isNews(a.Call) {
		return nil
	}
	return p.post(ctx, store.Posting{Call: a.Call.Key}, a.Call.Text)
}

const outdated = "**This no longer holds.** The summary above has the present result.\n\n"

// correctCalls edits the further comments whose conclusion has changed. The newest gets the present wording if it
// still says the same thing, and every other is marked as outdated. They are found by their mark and the summary's author.
func (p *publication) correctCalls(ctx context.Context, a Answer) error {
	if len(p.written.Calls) == 0 || p.written.Corrected == digest(a.Holds) {
		return nil
	}
	comments, err := p.GitHub.CommentsOn(ctx, p.Repository.Name, p.Issue.Number)
	summary := slices.IndexFunc(comments, func(c github.Comment) bool { return c.ID == p.written.Comment })
	if err != nil || summary < 0 {
		return err
	}
	calls := slices.DeleteFunc(comments[summary+1:], func(c github.Comment) bool {
		return c.User != comments[summary].User || !thread.IsOurs(string(c.Body))
	})
	headline, _, _ := strings.Cut(a.Holds, ".** ")
	for i, c := range calls {
		mark, text, _ := strings.Cut(string(c.Body), "\n")
		want := outdated + strings.TrimPrefix(text, outdated)
		if i == len(calls)-1 && a.Holds != "" && !p.isNews(a.Call) && strings.HasPrefix(want, outdated+headline) {
			want = a.Holds
		}
		if want != text {
			if err := p.write(ctx, func() error { return p.GitHub.Edit(ctx, p.Repository.Name, c.ID, mark+"\n"+want) }); err != nil {
				return err
			}
		}
	}
	p.written.Corrected = digest(a.Holds)
	return p.save(ctx)
}

// isNews reports whether a call still has to be made.
func (p *publication) isNews(call Call) bool {
	w := p.written
	return !w.Withdrawn && call.Key != "" && !slices.Contains(w.Calls, call.Key) && len(w.Calls) < maxCalls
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

// findPosted looks for a comment that may have been posted before a crash. Others can copy its mark only afterwards, so the
// first match is ours.
func (p *publication) findPosted(ctx context.Context) error {
	if p.written.Posting == nil {
		return nil
	}
	posts, err := p.candidates(ctx)
	if err != nil {
		return err
	}
	isOurs := func(post github.Post) bool {
		return strings.HasPrefix(string(post.Body), mark(p.written.Posting.Nonce))
	}
	if at := slices.IndexFunc(posts, isOurs); at >= 0 {
		p.posted(posts[at].ID)
	}
	p.written.Posting = nil
	return p.save(ctx)
}

// candidates returns the comments, or the new issues, among which a posting may be.
func (p *publication) candidates(ctx context.Context) (posts []github.Post, err error) {
	if p.written.Posting.AsIssue {
		issues, err := p.GitHub.NewestIssues(ctx, p.Repository.Name)
		for _, issue := range issues {
			posts = append(posts, issue.Post)
		}
		return posts, err
	}
	comments, err := p.GitHub.CommentsOn(ctx, p.Repository.Name, p.Issue.Number)
	for _, comment := range comments {
		posts = append(posts, comment.Post)
	}
	return posts, err
}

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
