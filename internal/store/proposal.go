package store

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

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
