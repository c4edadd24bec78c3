package propose

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Try runs a pending proposal, and settles it. An error is a failure of our own
// machinery: another try goes on from the stored runs.
func Try(ctx context.Context, s *store.Store, r *reproduce.Reproducer, id int64) error {
	p, err := s.GetProposal(ctx, id)
	if err == nil && p.State != workflow.ProposalPending {
		return nil
	}
	if err == nil && len(p.Measured) == 0 {
		err = measure(ctx, s, r, &p)
	}
	if err == nil {
		err = judge(ctx, s, p)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil // its issue is gone
	case errors.Is(err, lab.ErrBadInput):
		return settle(ctx, s, id, workflow.ProposalRejected, err.Error())
	}
	return err
}

// GiveUp notes that a proposal could not be tried. The cause is for the log: it may name this machine's files.
func GiveUp(ctx context.Context, s *store.Store, id int64) error {
	return settle(ctx, s, id, workflow.ProposalFailed,
		"Reprodesk could not try it, which says nothing about the scenario. The worker's log has the cause.")
}

func issueOf(ctx context.Context, s *store.Store, p store.Proposal) (triage.Detail, error) {
	issue, err := s.FirstIssueOfBug(ctx, p.BugID)
	if err != nil {
		return triage.Detail{}, fmt.Errorf("loading the issue of proposal %d: %w", p.ID, err)
	}
	subject, err := triage.Open(ctx, s, issue.ID, workflow.Admins)
	if err != nil {
		return triage.Detail{}, err
	}
	return subject.Read(ctx)
}

func measure(ctx context.Context, s *store.Store, r *reproduce.Reproducer, p *store.Proposal) error {
	d, err := issueOf(ctx, s, *p)
	if err != nil {
		return err
	}
	sc, err := p.Scenario()
	if err != nil {
		return err
	}
	versions := lab.Selection{List: edges(d.Bug.Strip), Floor: d.Repository.Floor(d.Known.Releases)}
	if len(versions.List) == 0 {
		versions.List = d.Bug.Pinned
	}
	c, err := work.CaseOf(ctx, s.Queries, d.Bug)
	if err != nil {
		return err
	}
	result, err := r.Advance(ctx, c.Edit(sc), lab.Options{Engine: d.Repository.Engine, Versions: versions})
	if err != nil {
		return err
	}
	result.Listed = true                              // A proposal is decided on what was run.
	p.Content = result.Candidate.Scenario.Canonical() // It now has the pins that it lacked.
	p.Measured = append(verdict.Strip{}, conclude.Conclude(result).Versions...)
	return s.InTx(ctx, func(tx *store.Tx) error {
		if _, err := tx.LockBug(ctx, p.BugID); err != nil {
			return err
		}
		for _, judged := range result.Runs {
			if err := tx.SaveRun(ctx, p.BugID, judged.Run, judged.Verdict, ""); err != nil {
				return err
			}
		}
		return tx.SetProposalRuns(ctx, store.SetProposalRunsParams{ID: p.ID, Content: p.Content, Measured: p.Measured})
	})
}

// judge reads the issue anew: it may have changed during the runs.
func judge(ctx context.Context, s *store.Store, p store.Proposal) error {
	d, err := issueOf(ctx, s, p)
	if err != nil {
		return err
	}
	t := trial{issue: d, measured: p.Measured}
	if t.scenario, err = p.Scenario(); err != nil {
		return err
	}
	if d.Bug.Revision > 0 && d.Revision.Scenario.Hash() == t.scenario.Hash() {
		return settle(ctx, s, p.ID, workflow.ProposalAdopted, "It is the issue's scenario.")
	}
	if d.Revision != nil && d.Revision.Author != "" {
		proposed, err := s.IsProposedRevision(ctx, store.IsProposedRevisionParams{BugID: p.BugID, Revision: d.Bug.Revision})
		if err != nil {
			return fmt.Errorf("looking up who wrote revision %d: %w", d.Bug.Revision, err)
		}
		t.maintainers = !proposed
	}
	state, reason := t.decide()
	if state == workflow.ProposalAdopted {
		if err := (triage.Actor{Store: s, BugID: p.BugID, Name: p.Author}).Revise(ctx, d.Bug.Revision, t.scenario, p.Note); err != nil {
			return err
		}
	}
	return settle(ctx, s, p.ID, state, reason)
}
