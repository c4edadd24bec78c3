package triage

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// LiftCaveat records the person's word that a caveat of revision base does not matter. index counts from 0.
// That makes a revision with the same scenario, so it can be undone like any edit, and no run is repeated.
func (h Actor) LiftCaveat(ctx context.Context, base int32, index int) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if bug.Revision != base || base == 0 {
			return ConflictError{Newest: bug.Revision}
		}
		revision, err := tx.LoadRevision(ctx, bug.ID, base)
		if err != nil {
			return err
		}
		if index < 0 || index >= len(revision.Caveats) || revision.Caveats[index].LiftedBy != "" {
			return Refuse("Revision %d has no such caveat to lift.", base)
		}
		if bug.Work.Busy() {
			return Refuse("The scenario is being run. Lift the caveat when that has ended.")
		}
		revision.Caveats = slices.Clone(revision.Caveats)
		revision.Caveats[index].LiftedBy, revision.Note = h.Name, "Lifted the caveat: "+revision.Caveats[index].Text
		result := store.SetBugResultParams{ID: bug.ID, Symptom: bug.Symptom, Measured: bug.Measured, Search: bug.Search}
		if result.Revision, err = tx.AddRevision(ctx, bug.ID, revision); err == nil {
			err = tx.SetBugResult(ctx, result)
		}
		if err != nil {
			return fmt.Errorf("lifting a caveat of bug %d: %w", bug.ID, err)
		}
		return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventScenario, Value: fmt.Sprint(result.Revision), Text: revision.Note})
	})
}
