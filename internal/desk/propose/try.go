package propose

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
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
		err = conclude(ctx, s, p)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil // its issue is gone
	case errors.Is(err, reproduce.ErrBadInput):
		return settle(ctx, s, id, workflow.ProposalRejected, err.Error())
	}
	return err
}

// GiveUp notes that a proposal could not be tried. The cause is for the log: it may name this machine's files.
func GiveUp(ctx context.Context, s *store.Store, id int64) error {
	return settle(ctx, s, id, workflow.ProposalFailed, "Reprodesk could not try it, which says nothing about the scenario. The worker's log has the cause.")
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
	return triage.Read(ctx, s, subject)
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
	versions := reproduce.Selection{List: edges(d.Bug.Strip), Floor: d.Repository.Floor(d.Known.Releases)}
	if len(versions.List) == 0 {
		versions.List = d.Bug.Pinned
	}
	result, err := r.Scenario(ctx, sc, reproduce.Options{
		Reported: d.Bug.ReportedVersion, Engine: d.Repository.Engine, Versions: versions, Hints: claim.Versions(d.Known.Claims, sc.Provider),
	})
	if err != nil {
		return err
	}
	p.Content = result.Scenario.Canonical() // with the pins that it lacked
	p.Measured = slices.DeleteFunc(append(verdict.Strip{}, result.Versions...), func(c verdict.Cell) bool {
		return !c.Measured && !slices.Contains(versions.List, c.Version)
	})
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

// conclude reads the issue anew: it may have changed during the runs.
func conclude(ctx context.Context, s *store.Store, p store.Proposal) error {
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
