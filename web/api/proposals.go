package api

import (
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func proposalRoutes(g group) {
	route(g.needs(access.Propose), op("POST /reports", "post_report", "Post a bug report",
		"Reprodesk reads it as it does an issue, and reproduces it. Wait for the result with `get_issue`.",
		"Anybody who can read the desk can read it. The same report again is the same issue.").accepted(), postReport)
	route(g.needs(access.Propose), op("POST /issues/{id}/proposals", "propose_scenario", "Propose a scenario for an issue",
		"It runs as it stands, apart from the issue's own, which it replaces only if the runs show the same bug.",
		"Give the steps alone: `{\"steps\": [{\"action\": \"apply\", \"files\": {\"main.tf\": \"…\"}}]}`.",
		"Wait for the result with `get_proposal`.").accepted().large(), onDetail(proposeScenario))
	route(g, op("GET /issues/{id}/proposals/{proposal}", "get_proposal", "Get a proposal, or wait for its result",
		"With `wait`, the answer comes as soon as `state` is not `pending`. `rejected` shows "+
			"no symptom: `runs` has the diagnostics to try again.",
		"`held` shows it, and waits for a maintainer. `failed` is a fault of the desk's."), onIssue(getProposal))
	route(g, op("GET /issues/{id}/proposals", "list_proposals", "List an issue's proposals, newest first"), onIssue(listProposals))
	route(g.needs(access.Triage), op("POST /issues/{id}/proposals/{proposal}/adopt", "adopt_proposal", "Adopt a held proposal"),
		act(func(c call, a triage.Actor, in *adoption) error {
			return propose.Adopt(c.ctx, a, in.Proposal, in.Body.BaseRevision)
		}))
}

type newReport struct {
	Title    string `json:"title" maxLength:"1000"`
	Body     string `json:"body" doc:"Markdown, as on GitHub: the provider's version, the configuration, the steps and the output."`
	Provider string `json:"provider,omitempty" doc:"Such as hashicorp/random, where the body does not tell."`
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
	Measured  verdict.Strip          `json:"versions" doc:"The proposal's own verdicts. They are the issue's only once it is adopted."`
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

// RevisionBase is the revision that a change was made against.
type RevisionBase struct {
	BaseRevision int32 `json:"base_revision" minimum:"0" doc:"The revision that you last saw, or 0. If it has changed, the answer is 409."`
}

// OnProposal names one of an issue's proposals.
type OnProposal struct {
	OnIssue
	Proposal int64 `path:"proposal" doc:"The proposal's id."`
}

type issuePaging struct {
	OnIssue
	Paging
}

type adoption struct {
	OnProposal
	Body RevisionBase
}

type proposalRequest struct {
	OnProposal
	Waiting
}

func postReport(c call, in *body[newReport]) (Issue, error) {
	stored, err := c.PostReport(c.ctx, in.Body.Title, in.Body.Body, in.Body.Provider)
	return c.issue(stored.IssueID, err)
}

func proposeScenario(c call, d triage.Detail, in *issueBody[newProposal]) (proposal, error) {
	p, err := c.Propose(c.ctx, d, scenario.Scenario(in.Body.Scenario), in.Body.Note)
	if err != nil {
		return proposal{}, err
	}
	return showProposal(c, d.Subject, p)
}

func getProposal(c call, s triage.Subject, in *proposalRequest) (proposal, error) {
	var p desk.Proposal
	err := in.until(c.ctx, func() (_ bool, err error) {
		p, err = c.Proposal(c.ctx, s, in.Proposal)
		return p.State != workflow.ProposalPending, err
	})
	if err != nil {
		return proposal{}, err
	}
	return showProposal(c, s, p)
}

func showProposal(c call, s triage.Subject, p desk.Proposal) (shown proposal, err error) {
	shown.ProposalEntry = ProposalEntry{p.ID, p.Author, p.Note, p.State, p.Reason, p.Measured, p.CreatedAt}
	if shown.Scenario, err = p.Scenario(); err != nil {
		return shown, err
	}
	rows, err := s.RunsOf(c.ctx, shown.Scenario)
	last := map[string]int64{}
	for _, row := range rows {
		last[row.Version] = row.ID
	}
	for _, cell := range p.Measured {
		tried := trialRun{ID: last[cell.Version], Version: cell.Version}
		if tried.ID == 0 {
			continue
		}
		r, err := s.LoadRun(c.ctx, tried.ID)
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

func listProposals(c call, s triage.Subject, in *issuePaging) (Page[ProposalEntry], error) {
	load := func(before int64, most int32) ([]desk.ProposalEntry, error) { return s.Proposals(c.ctx, before, most) }
	return paged(in.Paging, "proposals", load, func(p desk.ProposalEntry) (int64, ProposalEntry) { return p.ID, ProposalEntry(p) })
}
