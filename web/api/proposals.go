package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func (s *Server) proposalRoutes() {
	const tag = "Proposals"
	route(s, tag, operation{
		method: http.MethodPost, path: "/reports", id: "post_report", scope: access.Propose, status: http.StatusAccepted, summary: "Post a bug report",
		about: "Reprodesk reads it as it does an issue, and reproduces it. Wait for the result with `get_issue`. " +
			"Anybody who can read the desk can read it. The same report again is the same issue.",
	}, s.postReport)
	route(s, tag, operation{
		method: http.MethodPost, path: "/issues/{id}/proposals", id: "propose_scenario", scope: access.Propose, status: http.StatusAccepted, maxBody: LargeBody,
		summary: "Propose a scenario for an issue",
		about: "It runs as it stands, apart from the issue's own, which it replaces only if the runs show the same bug. " +
			"Give the steps alone: `{\"steps\": [{\"action\": \"apply\", \"files\": {\"main.tf\": \"…\"}}]}`. Wait for the result with `get_proposal`.",
	}, s.proposeScenario)
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/proposals/{proposal}", id: "get_proposal", summary: "Get a proposal, or wait for its result",
		about: "With `wait`, the answer comes as soon as `state` is not `pending`. `rejected` shows no symptom: `runs` has the diagnostics to try again. " +
			"`held` shows it, and waits for a maintainer. `failed` is a fault of the desk's.",
	}, s.getProposal)
	route(s, tag, operation{method: http.MethodGet, path: "/issues/{id}/proposals", id: "list_proposals", summary: "List an issue's proposals, newest first"}, s.listProposals)
	route(s, tag, operation{
		method: http.MethodPost, path: "/issues/{id}/proposals/{proposal}/adopt", id: "adopt_proposal", scope: access.Triage, summary: "Adopt a held proposal",
	}, s.adoptProposal)
}

type newReport struct {
	Title    string `json:"title" maxLength:"1000"`
	Body     string `json:"body" doc:"Markdown, as on GitHub: the provider's version, the configuration, the steps and the output."`
	Provider string `json:"provider,omitempty" doc:"Such as hashicorp/random, where the body does not tell."`
}

func (s *Server) postReport(ctx context.Context, in *struct{ Body newReport }) (*reply[Issue], error) {
	stored, err := propose.Report(ctx, s.Store, callerOf(ctx).Name(), in.Body.Title, in.Body.Body, in.Body.Provider)
	if err != nil {
		return nil, err
	}
	return s.issue(ctx, stored.IssueID)
}

type newProposal struct {
	Scenario draftScenario `json:"scenario"`
	Note     string        `json:"note,omitempty" maxLength:"2000"`
}

// ProposalEntry is a proposal without its scenario and runs.
type ProposalEntry struct {
	ID        int64                  `json:"id"`
	Author    string                 `json:"author"`
	Note      string                 `json:"note,omitempty"`
	State     workflow.ProposalState `json:"state"`
	Reason    string                 `json:"reason,omitempty"`
	Versions  verdict.Strip          `json:"versions" doc:"The proposal's own verdicts. They are the issue's only once it is adopted."`
	CreatedAt time.Time              `json:"created_at"`
}

type proposal struct {
	ProposalEntry
	Scenario scenario.Scenario `json:"scenario"`
	Runs     []trialRun        `json:"runs" doc:"The last on each version."`
}

type trialRun struct {
	ID         int64               `json:"id" doc:"For get_run, which has the whole output."`
	Version    string              `json:"version"`
	FailedStep int                 `json:"failed_step,omitempty" doc:"Counted from 1."`
	Errors     []record.Diagnostic `json:"errors" doc:"Those of the step that failed."`
}

func (s *Server) proposeScenario(ctx context.Context, in *struct {
	OnIssue
	Body newProposal
},
) (*reply[proposal], error) {
	d, err := s.read(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	p, err := propose.Scenario(ctx, s.Store, d, callerOf(ctx).Name(), scenario.Scenario(in.Body.Scenario), in.Body.Note)
	if err != nil {
		return nil, err
	}
	return answer(s.showProposal(ctx, p))
}

// OnProposal names one of an issue's proposals.
type OnProposal struct {
	OnIssue
	Proposal int64 `path:"proposal" doc:"The proposal's id."`
}

func (s *Server) getProposal(ctx context.Context, in *struct {
	OnProposal
	Waiting
},
) (*reply[proposal], error) {
	var p store.Proposal
	err := in.until(ctx, func() (bool, error) {
		subject, err := s.open(ctx, in.ID)
		if err == nil {
			p, err = propose.Open(ctx, s.Store, subject.Bug.ID, in.Proposal)
		}
		return p.State != workflow.ProposalPending, err
	})
	if err != nil {
		return nil, err
	}
	return answer(s.showProposal(ctx, p))
}

func (s *Server) showProposal(ctx context.Context, p store.Proposal) (shown proposal, err error) {
	shown.ProposalEntry = ProposalEntry{p.ID, p.Author, p.Note, p.State, p.Reason, p.Measured, p.CreatedAt}
	if shown.Scenario, err = p.Scenario(); err != nil {
		return shown, err
	}
	rows, err := s.Store.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: p.BugID, Scenario: shown.Scenario.Hash()})
	last := map[string]int64{}
	for _, row := range rows {
		last[row.Version] = row.ID
	}
	for _, cell := range p.Measured {
		tried := trialRun{ID: last[cell.Version], Version: cell.Version}
		if tried.ID == 0 {
			continue
		}
		r, err := s.Store.LoadRun(ctx, p.BugID, tried.ID)
		if err != nil {
			return shown, err
		}
		for i, step := range r.Steps {
			if failure, failed := step.Failure(); failed {
				tried.FailedStep, tried.Errors = i+1, failure.Errors()
			}
		}
		shown.Runs = append(shown.Runs, tried)
	}
	return shown, err
}

type issuePaging struct {
	OnIssue
	Paging
}

func (s *Server) listProposals(ctx context.Context, in *issuePaging) (*reply[Page[ProposalEntry]], error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return paged(in.Paging, "proposals", func(before, most int64) ([]store.ProposalsOfBugRow, error) {
		return s.Store.ProposalsOfBug(ctx, store.ProposalsOfBugParams{BugID: subject.Bug.ID, Before: before, Most: int32(most)})
	}, func(p store.ProposalsOfBugRow) (int64, ProposalEntry) {
		return p.ID, ProposalEntry{p.ID, p.Author, p.Note, p.State, p.Reason, p.Measured, p.CreatedAt}
	})
}

// RevisionBase is the revision that a change was made against.
type RevisionBase struct {
	BaseRevision int32 `json:"base_revision" minimum:"0" doc:"The issue's revision as you last saw it, or 0 for none. If it has another by now, the answer is 409."`
}

func (s *Server) adoptProposal(ctx context.Context, in *struct {
	OnProposal
	Body RevisionBase
},
) (*reply[Issue], error) {
	return s.act(ctx, in.ID, func(h triage.Actor) error { return propose.Adopt(ctx, h, in.Proposal, in.Body.BaseRevision) })
}
