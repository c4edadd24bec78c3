package publish

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const usage = triage.RefusalError("The commands are run, run VERSION, bisect, assert EXPR and duplicate #N.")

// Obey carries out a command in a comment, if GitHub says that its author is a
// maintainer. Anybody else gets no answer. A refusal goes on the bug's timeline.
func (p *Publisher) Obey(ctx context.Context, c store.CommandArgs) error {
	if err := (&githubsync.Syncer{Store: p.Store, GitHub: p.GitHub}).Read(ctx, c.IssueID); err != nil {
		slog.Warn("a command is obeyed on an issue that is not wholly read", "error", err)
	}
	subject, err := triage.Open(ctx, p.Store, c.IssueID, workflow.Admins)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if obeyed, err := p.mayCommand(ctx, subject.Repository, c); !obeyed {
		return err
	}
	event := store.AddEventParams{
		BugID: subject.Bug.ID, Kind: workflow.EventTriage, Actor: c.Author, Value: fmt.Sprintf("Commented /reprodesk %.200s", c.Line),
	}
	err = p.carryOut(ctx, subject, c)
	if refusal, refused := errors.AsType[triage.RefusalError](err); refused {
		event.Text = "Refused: " + string(refusal)
	} else if err != nil {
		return err
	}
	if err := p.Store.AddEvent(ctx, event); err != nil {
		return fmt.Errorf("writing the timeline: %w", err)
	}
	p.react(ctx, subject.Repository, c, event.Text == "")
	return nil
}

func (p *Publisher) mayCommand(ctx context.Context, repository store.Repository, c store.CommandArgs) (bool, error) {
	if p.GitHub.Anonymous() {
		slog.Warn("a command in a comment is passed over: with no token or App, GitHub does not say who is a maintainer")
		return false, nil
	}
	role, err := p.GitHub.Role(ctx, repository.Name, github.User{ID: c.AuthorID, Login: github.Text(c.Author)})
	return err == nil && role >= github.Maintainer, err
}

// react only logs a failure, since a retry would repeat the command.
func (p *Publisher) react(ctx context.Context, repository store.Repository, c store.CommandArgs, carriedOut bool) {
	settings, err := p.Settings(ctx, repository.ID)
	if err == nil && settings.Mode == On {
		err = p.GitHub.React(ctx, repository.Name, c.CommentID, map[bool]string{true: "+1", false: "confused"}[carriedOut])
	}
	if err != nil {
		slog.Warn("a command got no reaction", "error", err)
	}
}

func (p *Publisher) carryOut(ctx context.Context, subject triage.Subject, c store.CommandArgs) error {
	verb, rest, _ := strings.Cut(strings.TrimSpace(c.Line), " ")
	rest = strings.Trim(rest, " `")
	hand := subject.As(c.Author)
	switch verb = strings.ToLower(verb); {
	case verb == "run":
		return hand.Run(ctx, rest)
	case verb == "bisect" && rest == "":
		return hand.Bisect(ctx)
	case verb == "assert" && rest != "":
		return hand.Assert(ctx, rest)
	case verb == "duplicate":
		id, err := triage.Resolve(ctx, []triage.Subject{subject}, strings.TrimPrefix(rest, "of "))
		if err != nil {
			return err
		}
		original, err := triage.Open(ctx, p.Store, id, workflow.Admins)
		if errors.Is(err, store.ErrNotFound) || err == nil && !subject.MayShow(original) {
			return triage.RefusalError("The desk has no such issue.")
		}
		if err == nil {
			_, err = triage.Decide(ctx, p.Store, c.Author, []triage.Subject{subject}, triage.Decision{Do: triage.Duplicate, Of: &original})
		}
		return err
	}
	return usage
}
