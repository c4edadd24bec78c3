package store

import (
	"context"
	"fmt"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// ProposalState says what became of a proposal. It is mirrored by a check in the schema.
type ProposalState string

// The states of a proposal.
const (
	ProposalPending ProposalState = "pending"
	ProposalAdopted ProposalState = "adopted"
	// ProposalHeld shows its symptom, and needs a maintainer to say that it is this bug.
	ProposalHeld     ProposalState = "held"
	ProposalRejected ProposalState = "rejected"
	// ProposalFailed is a failure of our own machinery, after its retries.
	ProposalFailed ProposalState = "failed"
)

// ProposalStates lists every state.
func ProposalStates() []ProposalState {
	return []ProposalState{ProposalPending, ProposalAdopted, ProposalHeld, ProposalRejected, ProposalFailed}
}

// Scenario returns what was proposed.
func (p Proposal) Scenario() (scenario.Scenario, error) {
	sc, err := decodeScenario(p.Content)
	if err != nil {
		return sc, fmt.Errorf("reading proposal %d: %w", p.ID, err)
	}
	return sc, nil
}

// FailOrphanedProposals settles those whose job an admin has cancelled. River's table is unknown to sqlc.
func (s *Store) FailOrphanedProposals(ctx context.Context) error {
	_, err := s.Pool.Exec(ctx, `UPDATE proposals SET state = 'failed', reason = 'Its job was cancelled.'
		WHERE state = 'pending' AND NOT EXISTS (
			SELECT FROM river_job WHERE kind = 'proposal' AND finalized_at IS NULL AND args ->> 'proposal_id' = proposals.id::text)`)
	return err
}

// ProposalArgs is the job that tries one proposal.
type ProposalArgs struct {
	ProposalID int64 `json:"proposal_id"`
}

// Kind implements river.JobArgs.
func (ProposalArgs) Kind() string { return "proposal" }

// InsertOpts puts a bot behind the people who wait.
func (ProposalArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: SandboxQueue, Priority: int(ForNewReport)}
}
