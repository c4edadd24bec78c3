package publish

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// A publication is the work on one issue.
type publication struct {
	*Publisher
	triage.Subject
	written store.Written
	// checked is set once GitHub has said that the issue takes writes.
	checked bool
	// locked is set if the issue is locked.
	locked bool
	// commented is set once there is a new comment.
	commented bool
}

var errLocked = errors.New("the issue is locked, or has moved")

func (p *publication) run(ctx context.Context, issueID int64) (err error) {
	if p.Subject, err = triage.Open(ctx, p.Store, issueID, workflow.Admins); err != nil {
		return err
	}
	settings, err := p.Settings(ctx, p.Repository.ID)
	if err != nil || settings.Mode != On {
		return err
	}
	if former, err := p.Store.ResumePublication(ctx, issueID); err == nil {
		p.written = former
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err = p.assign(ctx); err == nil || errors.Is(err, errLocked) {
		err = p.answer(ctx, settings)
	}
	if errors.Is(err, errLocked) {
		return nil
	}
	return err
}

func (p *publication) answer(ctx context.Context, settings Settings) error {
	// Nothing is written while a job may change the result, or after a ruling other than duplicate.
	duplicate := p.Bug.Ruling == workflow.Duplicate
	if p.Bug.Work != workflow.Idle || p.Bug.Ruling != "" && !duplicate {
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
		if err := p.comment(ctx, a); errors.Is(err, errLocked) && p.locked {
			return p.tellLocked(ctx, a)
		} else if err != nil {
			return err
		}
	} else if !duplicate {
		a.Labels = nil // An issue from before write-back gets only the labels of a maintainer's decision.
	}
	return p.label(ctx, a.Labels)
}

// check asks GitHub before the first write whether the issue is locked, since we do not store that.
func (p *publication) check(ctx context.Context) error {
	if p.checked {
		return nil
	}
	issue, err := p.GitHub.Issue(ctx, p.Repository.Name, p.Issue.Number)
	if err == nil && (issue.Locked || issue.ID != *p.Issue.GithubID) {
		p.locked = issue.ID == *p.Issue.GithubID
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

// label does not put back a label that somebody took off. It does so after a comment of ours, because some repositories'
// automation clears labels on every comment.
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
