package publish

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// LookAtPull decides whether a pull request is checked. A command counts only if GitHub says that its author is a maintainer.
func (p *Publisher) LookAtPull(ctx context.Context, args store.PullArgs) error {
	repository, err := p.Store.GetRepository(ctx, args.RepositoryID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	asker, c := investigate.Asker{Store: p.Store, Repository: repository, Provider: repository.Provider}, args.Command
	if c != nil {
		if obeyed, err := p.mayCommand(ctx, repository, *c); !obeyed {
			return err
		}
		asker.Name = c.Author
	}
	_, err = asker.LookAtPull(ctx, p.GitHub, args.Number, args.CommentedAt)
	_, refused := errors.AsType[triage.RefusalError](err)
	if err != nil && !refused {
		return err
	}
	if c != nil {
		p.react(ctx, repository, *c, !refused)
	}
	return nil
}

// PostCheck shows where a pull request's investigation stands on its commit, if write-back is on.
func (p *Publisher) PostCheck(ctx context.Context, args store.CheckRunArgs) error {
	i, err := investigate.Open(ctx, p.Store.Queries, args.InvestigationID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	settings, err := p.Settings(ctx, i.Repository.ID)
	if err != nil || settings.Mode != On {
		return err
	}
	var run github.CheckRun
	switch i.State {
	case workflow.InvestigationQueued, workflow.InvestigationRunning, workflow.InvestigationOutdated:
		return nil
	case workflow.InvestigationHeld:
		run = github.CheckRun{Outcome: github.CheckWaiting, Title: "Waits for a maintainer to comment /reprodesk check",
			Summary: "The code of a fork is compiled only once a maintainer asks, and they must ask again after each push."}
	case workflow.InvestigationFailed:
		run = github.CheckRun{Outcome: github.CheckBroken, Title: "No answer", Summary: plain(prose.Join(i.Summary, i.Problem))}
	case workflow.InvestigationDone:
		run = CheckRunOf(*i.Comparison)
	}
	if run.Commit = i.Head; settings.Site != "" {
		run.URL = fmt.Sprint(settings.Site, "/investigations/", i.ID)
	}
	err = p.GitHub.PostCheck(ctx, i.Repository.Name, run)
	if errors.Is(err, github.ErrRefused) || errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrNoAccess) {
		slog.Warn("GitHub refused a check", "error", err)
		why := "GitHub did not take the check. An App needs write access to checks, and a token to commit statuses. " + err.Error()
		_, err = p.Store.MoveInvestigation(ctx, store.MoveInvestigationParams{
			ID: i.ID, State: i.State, FromStates: []string{string(i.State)}, Progress: thread.Clean(why),
		})
	}
	return err
}

// maxPart keeps each of a check run's three lists, and so the whole, under GitHub's 65,535 characters.
const maxPart = 18_000

// CheckRunOf words what a pull request changes.
func CheckRunOf(c commits.Comparison) github.CheckRun {
	run := github.CheckRun{Title: c.Headline(), Outcome: github.CheckPassed}
	parts := []string{fmt.Sprintf("**%s** This compares %s with its base, %s.", run.Title, version.Words(c.Head), version.Words(c.Base))}
	var rows, findings []string
	unclear := !c.Ran()
	for _, bug := range c.Bugs {
		rows = append(rows, fmt.Sprintf("| %s | %s | %s |", bug.Name, prose.Words(bug.Change), strings.ReplaceAll(plain(bug.Reason), "|", "¦")))
		unclear = unclear || bug.Headline() != "" && !bug.Fixed()
	}
	for _, sentence := range c.NewFindings() {
		findings = append(findings, "- "+plain(sentence))
	}
	if len(rows) > 0 {
		parts = append(parts, "| Bug | Result | Why |\n| --- | --- | --- |\n"+firstLines(rows))
	}
	if len(findings) > 0 {
		parts = append(parts, "### What probes find only with this change", firstLines(findings))
	}
	if sent := c.Sent(); len(sent) > 0 {
		parts = append(parts, "### What is sent differently", thread.Fenced(firstLines(sent), "text"))
	}
	run.Summary = strings.TrimSpace(strings.Join(append(parts, plain(c.Coverage())), "\n\n"))
	if c.Fails() {
		run.Outcome = github.CheckFailed
	} else if unclear || len(findings) > 0 {
		run.Outcome = github.CheckNeutral
	}
	return run
}

func firstLines(lines []string) string {
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxPart {
			return strings.Join(lines[:i], "\n") + fmt.Sprintf("\n\n… and %d more", len(lines)-i)
		}
	}
	return strings.Join(lines, "\n")
}
