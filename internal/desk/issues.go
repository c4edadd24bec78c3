package desk

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Open returns an issue, or ErrNotFound if the viewer may not see it.
func (s Session) Open(ctx context.Context, id int64) (triage.Subject, error) {
	subject, err := triage.Open(ctx, s.store, id, workflow.Admins)
	if err == nil && !s.Sees(subject) {
		return triage.Subject{}, ErrNotFound
	}
	return subject, err
}

// OpenNamed is Open for an issue's repository and number on GitHub.
func (s Session) OpenNamed(ctx context.Context, repository string, number int32) (triage.Subject, error) {
	id, err := s.store.FindIssueByName(ctx, store.FindIssueByNameParams{Repository: thread.Clean(repository), Number: number})
	if err != nil {
		return triage.Subject{}, err
	}
	return s.Open(ctx, id)
}

// OpenAll returns, by id, those of the issues that are in the viewer's lists.
func (s Session) OpenAll(ctx context.Context, ids []int64) (map[int64]*triage.Subject, error) {
	return triage.OpenAll(ctx, s.store, ids, s.Audience)
}

// OpenToAct returns the issues, or ErrRole unless the viewer may act on all of them.
func (s Session) OpenToAct(ctx context.Context, ids ...int64) (subjects []triage.Subject, err error) {
	for _, id := range ids {
		subject, err := s.Open(ctx, id)
		if err != nil || !s.Maintains(subject.Repository) {
			return nil, cmp.Or(err, ErrRole)
		}
		subjects = append(subjects, subject)
	}
	return subjects, nil
}

// Decide applies one decision to issues from OpenToAct. It returns the id that Undo takes.
func (s Session) Decide(ctx context.Context, subjects []triage.Subject, d triage.Decision) (int64, error) {
	return triage.Decide(ctx, s.store, s.Name, subjects, d)
}

// Undo takes a decision back, if the viewer may act on all of its issues.
func (s Session) Undo(ctx context.Context, decision int64) error {
	rows, err := s.store.DecidedBy(ctx, decision)
	for i := 0; err == nil && i < len(rows); i++ {
		_, err = s.OpenToAct(ctx, rows[i].IssueID)
	}
	if err != nil {
		return err
	}
	return triage.Undo(ctx, s.store, s.Name, decision)
}

// OwnDecision returns a decision that the viewer has made or undone, with its first issue and how many it has, or else nil.
func (s Session) OwnDecision(ctx context.Context, id int64) *Decided {
	if id == 0 || s.Name == "" {
		return nil
	}
	d, err := s.store.GetDecision(ctx, id)
	rows, errRows := s.store.DecidedBy(ctx, id)
	if err != nil || errRows != nil || len(rows) == 0 || cmp.Or(d.UndoneBy, d.Actor) != s.Name {
		return nil
	}
	first, err := s.Open(ctx, rows[0].IssueID)
	if err != nil {
		return nil
	}
	return &Decided{d, first, len(rows)}
}

// Decided is a decision with what it was about.
type Decided struct {
	Decision
	First  triage.Subject
	Issues int
}

// Duplicates returns the issues that repeat one.
func (s Session) Duplicates(ctx context.Context, of triage.Subject) ([]Duplicate, error) {
	row := store.DuplicatesOfIssueParams{IssueID: of.Issue.ID, RepositoryID: of.Repository.ID, Audience: s.Audience}
	return s.store.DuplicatesOfIssue(ctx, row)
}

// Upstream returns the public issues on this desk that have one of the names, such as owner/name#12.
func (s Session) Upstream(ctx context.Context, names []string) ([]UpstreamIssue, error) {
	return s.store.PublicIssuesNamed(ctx, names)
}

// Import is a thread that an admin adds. It has either Text, in any form that thread.Parse reads, or the URL of an issue.
type Import struct {
	Text     string `json:"text,omitempty" doc:"Markdown whose first line is the title, a page saved as text, or GitHub's JSON."`
	URL      string `json:"url,omitempty" doc:"An issue on the GitHub that the desk follows, in place of text."`
	Provider string `json:"provider,omitempty"`
	Public   bool   `json:"public,omitempty" doc:"Let visitors see the text. An issue's URL is as public as its repository."`
}

// Import stores and queues a thread, and returns its issue's id.
func (s Session) Import(ctx context.Context, in Import, priority workflow.Priority) (id int64, err error) {
	var t thread.Thread
	options := ingest.Options{Priority: priority, Public: in.Public, Fetched: in.URL != ""}
	if options.Fetched {
		t, err = s.Syncer.GitHub.Thread(ctx, in.URL, func(err error) { slog.Info("a linked file is not read", "error", err) })
	} else {
		t, err = thread.Read(strings.NewReader(in.Text))
	}
	if err == nil && in.Provider != "" {
		options.Provider, err = scenario.ParseProvider(in.Provider)
	}
	if err != nil {
		return 0, triage.Refusal(err)
	}
	stored, err := ingest.Import(ctx, s.store, t, options)
	return stored.IssueID, err
}

// Correct replaces the corrections to an issue's facts.
func (s Session) Correct(ctx context.Context, issueID int64, c report.Corrections) error {
	before, err := s.Open(ctx, issueID)
	if err == nil {
		err = ingest.Correct(ctx, s.store, issueID, s.Name, c)
	}
	if err != nil {
		return err
	}
	return before.As(s.Name).FollowCorrections(ctx, before.Bug.Corrections)
}

// PostReport stores and queues a bot's report.
func (s Session) PostReport(ctx context.Context, title, body, provider string) (ingest.Stored, error) {
	return propose.Report(ctx, s.store, s.Name, title, body, provider)
}

// Propose queues a bot's scenario for an issue.
func (s Session) Propose(ctx context.Context, d triage.Detail, sc scenario.Scenario, note string) (Proposal, error) {
	return propose.Scenario(ctx, s.store, d, s.Name, sc, note)
}

// Proposal returns one of an issue's proposals.
func (s Session) Proposal(ctx context.Context, of triage.Subject, id int64) (Proposal, error) {
	return propose.Open(ctx, s.store, of.Bug.ID, id)
}

// SaveChecks stores what a provider's CI says about a commit.
func (s Session) SaveChecks(ctx context.Context, r triage.CheckReport) error {
	return triage.SaveChecks(ctx, s.store, r, s.Name, s.Audience)
}

// IssueScenario is an issue's current scenario.
type IssueScenario struct {
	IssueID    int64             `json:"issue_id"`
	Repository string            `json:"repository,omitempty"`
	Number     int32             `json:"number,omitempty"`
	Title      string            `json:"title"`
	Revision   int32             `json:"revision"`
	Scenario   scenario.Scenario `json:"scenario"`
}

// Selection chooses a page of a provider's reproduced bugs, by their issues' numbers or their resource types.
type Selection = store.ScenariosToCheckParams

// ScenariosToCheck returns the scenarios with which to check a build.
func (s Session) ScenariosToCheck(ctx context.Context, which Selection) (found []IssueScenario, err error) {
	which.Audience = s.Audience
	rows, err := s.store.ScenariosToCheck(ctx, which)
	for _, row := range rows {
		r, err := s.store.LoadRevision(ctx, row.BugID, row.Revision)
		if err != nil {
			return nil, err
		}
		found = append(found, IssueScenario{row.IssueID, row.Repository, row.Number, row.Title, row.Revision, r.Scenario})
	}
	return found, err
}

// Provider returns the use cases that look at all of a provider's bugs across its releases.
func (s Session) Provider(address string) releases.Scope {
	return releases.Scope{Store: s.store, Provider: address, Audience: s.Audience}
}
