package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Revision is one of a bug's scenarios, with how it came to be.
type Revision struct {
	// Number counts from 1 within the bug.
	Number int32
	scenario.Candidate
	// Author is empty for a scenario that was drafted from the thread.
	Author, Note string
}

// LoadRevision returns one of a bug's scenarios, or ErrNotFound.
func (q *Queries) LoadRevision(ctx context.Context, bugID int64, number int32) (Revision, error) {
	row, err := q.GetScenario(ctx, GetScenarioParams{BugID: bugID, Revision: number})
	r := Revision{Number: number, Author: row.Author, Note: row.Note}
	r.Origin, r.Caveats, r.Assumptions, r.Minimal = row.Origin, row.Caveats, row.Assumptions, row.Minimal
	if err == nil {
		r.Scenario, err = decodeScenario(row.Content)
	}
	if err == nil && row.Unreduced != nil {
		r.Unreduced = new(scenario.Scenario)
		*r.Unreduced, err = decodeScenario(row.Unreduced)
	}
	if err != nil {
		return Revision{}, fmt.Errorf("loading revision %d of bug %d: %w", number, bugID, err)
	}
	return r, nil
}

// AddRevision stores r as the bug's next revision, and returns its number. The
// caller has locked the bug.
func (tx *Tx) AddRevision(ctx context.Context, bugID int64, r Revision) (int32, error) {
	row := AddScenarioParams{
		BugID: bugID, Hash: r.Scenario.Hash(), Content: r.Scenario.Canonical(), Minimal: r.Minimal,
		Assumptions: append([]scenario.Assumption{}, r.Assumptions...), Author: r.Author, Note: r.Note,
		Origin: r.Origin, Caveats: append(scenario.Caveats{}, r.Caveats...),
	}
	if r.Unreduced != nil {
		row.Unreduced = r.Unreduced.Canonical()
	}
	number, err := tx.AddScenario(ctx, row)
	if err == nil {
		err = tx.DeleteMeasuredClaims(ctx, bugID) // They were measured with another scenario.
	}
	if err != nil {
		return 0, fmt.Errorf("storing the scenario of bug %d: %w", bugID, err)
	}
	return number, nil
}

// decodeScenario does not validate: a scenario that a later release would refuse
// must still show. The runner validates what it runs.
func decodeScenario(content []byte) (sc scenario.Scenario, err error) {
	err = json.Unmarshal(content, &sc)
	return sc, err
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
