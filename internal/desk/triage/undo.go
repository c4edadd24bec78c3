package triage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Undo takes a decision back, on all its issues or on none. It refuses where the same thing has been decided anew on one,
// which would be lost.
func Undo(ctx context.Context, s *store.Store, name string, id int64) error {
	return s.InTx(ctx, func(tx *store.Tx) error {
		decision, errDecision := tx.GetDecision(ctx, id)
		rows, errRows := tx.DecidedBy(ctx, id)
		err := cmp.Or(errDecision, errRows, tx.Serialize(ctx, "duplicates"))
		if err == nil && len(rows) == 0 {
			err = store.ErrNotFound // Its issues are deleted, so we cannot tell who may see it.
		}
		if err != nil {
			return fmt.Errorf("loading decision %d: %w", id, err)
		}
		undone, err := tx.MarkUndone(ctx, store.MarkUndoneParams{ID: id, UndoneBy: name})
		if err != nil || undone == 0 {
			return cmp.Or(err, Refuse("That has been undone already."))
		}
		for i := 0; i < len(rows) && err == nil; i++ {
			err = undoOn(ctx, tx, Actor{BugID: rows[i].BugID, Name: name}, rows[i], "Undid “"+decision.Text+"”")
		}
		for i := 0; i < len(rows) && err == nil; i++ {
			if of := rows[i].Before.DuplicateOf; of != 0 && of != rows[i].After.DuplicateOf {
				err = checkStillOriginal(ctx, tx, of)
			}
		}
		return err
	})
}

func checkStillOriginal(ctx context.Context, tx *store.Tx, issueID int64) error {
	original, err := open(ctx, tx.Queries, issueID, workflow.Admins)
	if original.Bug.Ruling == workflow.Duplicate {
		return Refuse("The issue that it repeated has been marked as a duplicate since. Undo that first.")
	}
	return err
}

// The three things that triage decides, each apart from the others.
func placeOf(m store.Marks) store.Marks {
	return store.Marks{Accepted: m.Accepted, SnoozedUntil: m.SnoozedUntil}
}

func assigneeOf(m store.Marks) store.Marks { return store.Marks{Assignee: m.Assignee} }

func rulingOf(m store.Marks) store.Marks {
	return store.Marks{Ruling: m.Ruling, RulingNote: m.RulingNote, DuplicateOf: m.DuplicateOf}
}

func undoOn(ctx context.Context, tx *store.Tx, actor Actor, row store.DecidedByRow, text string) error {
	bug, err := tx.LockBug(ctx, row.BugID)
	if err != nil {
		return fmt.Errorf("loading bug %d: %w", row.BugID, err)
	}
	var parts [3]store.Marks
	for i, part := range []func(store.Marks) store.Marks{placeOf, assigneeOf, rulingOf} {
		switch now := part(bug.Marks()); {
		case part(row.Before) == part(row.After):
			parts[i] = now
		case now == part(row.After) || now == part(row.Before):
			parts[i] = part(row.Before)
		default:
			return Refuse("One of these issues has been decided on since. Undo that first.")
		}
	}
	back := parts[2]
	back.Accepted, back.SnoozedUntil, back.Assignee = parts[0].Accepted, parts[0].SnoozedUntil, parts[1].Assignee
	return actor.mark(ctx, tx, bug.Marks(), back, text)
}
