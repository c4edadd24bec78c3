// Package propose takes what bots offer: reports, and scenarios for an issue. A bot
// proposes and the sandbox decides. A proposal is tried apart from the issue's own
// scenario, and takes its place only where the runs show the same bug.
package propose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// MaxPending is how many proposals of one author may wait for the sandbox.
const MaxPending = 5

// ErrTooMany refuses a proposal past MaxPending.
var ErrTooMany = errors.New("too many proposals are waiting")

// Report stores a bot's report, and queues it. It names no repository and has no
// standing in one, so it can replace no issue and speak for no maintainer.
func Report(ctx context.Context, s *store.Store, author, title, body, provider string) (ingest.Stored, error) {
	t := thread.Thread{Title: strings.Join(strings.Fields(thread.Clean(title)), " "),
		Posts: []thread.Post{{Author: author, Text: thread.Clean(body)}}}
	if t.Title == "" {
		return ingest.Stored{}, triage.RefusalError("The report needs a title.")
	}
	options := ingest.Options{Poster: author, Priority: workflow.ForNewReport}
	if provider != "" {
		var err error
		if options.Provider, err = scenario.ParseProvider(provider); err != nil {
			return ingest.Stored{}, triage.Refuse("%v.", err)
		}
	}
	return ingest.Import(ctx, s, t, options)
}

// Complete gives a scenario the format, and the provider and symptom, where it has none.
func Complete(d triage.Detail, sc scenario.Scenario) scenario.Scenario {
	sc.Format, sc.Provider = cmp.Or(sc.Format, scenario.Format), cmp.Or(sc.Provider, d.Bug.Provider)
	if sc.Symptom.Kind == "" {
		sc.Symptom = symptomOf(d)
		if d.Revision == nil || len(d.Revision.Scenario.Steps) != len(sc.Steps) {
			sc.Symptom.Step = 0
		}
	}
	return sc
}

func symptomOf(d triage.Detail) scenario.Symptom {
	switch {
	case d.Revision != nil:
		return d.Revision.Scenario.Symptom
	case d.Bug.Assertion != "":
		return scenario.Symptom{Kind: scenario.WrongValue, Address: d.Facts.Symptom.Address, Assertion: d.Bug.Assertion}
	}
	return d.Facts.Symptom
}

// Scenario queues a proposal for an issue.
func Scenario(ctx context.Context, s *store.Store, d triage.Detail, author string, sc scenario.Scenario, note string) (p store.Proposal,
	err error) {
	if sc, err = triage.Runnable(Complete(d, sc)); err != nil {
		return p, err
	}
	if d.Bug.Revision > 0 && d.Revision.Scenario.Hash() == sc.Hash() {
		return p, triage.Refuse("That is the issue's scenario already, as revision %d.", d.Bug.Revision)
	}
	err = s.InTx(ctx, func(tx *store.Tx) error {
		if err := tx.Serialize(ctx, "proposals by "+author); err != nil {
			return err
		}
		pending, err := tx.CountPendingProposals(ctx, author)
		if err != nil {
			return err
		}
		if pending >= MaxPending {
			return ErrTooMany
		}
		if p, err = tx.AddProposal(ctx, store.AddProposalParams{BugID: d.Bug.ID, Author: author, Note: thread.Clean(note),
			Content: sc.Canonical()}); err != nil {
			return err
		}
		return tx.Enqueue(ctx, store.ProposalArgs{ProposalID: p.ID}, nil)
	})
	if err != nil {
		return p, fmt.Errorf("storing the proposal: %w", err)
	}
	return p, nil
}

// Open returns one of a bug's proposals, or store.ErrNotFound.
func Open(ctx context.Context, s *store.Store, bugID, id int64) (store.Proposal, error) {
	p, err := s.GetProposal(ctx, id)
	if err == nil && p.BugID != bugID {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Proposal{}, fmt.Errorf("loading proposal %d: %w", id, err)
	}
	return p, nil
}

// Adopt makes a held proposal the revision after base, on a maintainer's word.
func Adopt(ctx context.Context, h triage.Actor, id int64, base int32) error {
	p, err := Open(ctx, h.Store, h.BugID, id)
	if err != nil {
		return err
	}
	if p.State != workflow.ProposalHeld {
		return triage.Refuse("Only a held proposal can be adopted, and this one is %s.", p.State)
	}
	sc, err := p.Scenario()
	if err == nil {
		err = h.Revise(ctx, base, sc, "Proposed by "+p.Author+".")
	}
	if err != nil {
		return err
	}
	return settle(ctx, h.Store, id, workflow.ProposalAdopted, "Adopted by "+h.Name+".")
}

func settle(ctx context.Context, s *store.Store, id int64, state workflow.ProposalState, reason string) error {
	const limit = 4000
	reason = thread.Clean(reason[:min(len(reason), limit)])
	if err := s.SetProposalState(ctx, store.SetProposalStateParams{ID: id, State: state, Reason: reason}); err != nil {
		return fmt.Errorf("settling proposal %d: %w", id, err)
	}
	return nil
}
