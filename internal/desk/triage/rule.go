package triage

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Rule gives a ruling, which keeps the verdicts and ends the re-runs. The empty
// ruling withdraws one, and catches up on what was missed.
func (h Hand) Rule(ctx context.Context, ruling store.Ruling, note string) error {
	if ruling != "" && !slices.Contains(store.Rulings(), ruling) {
		return refuse("%.40q is no ruling. Choose one of %v.", ruling, store.Rulings())
	}
	note, err := cleanNote(note)
	if err != nil {
		return err
	}
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if ruling == bug.Ruling && note == bug.RulingNote {
			return nil
		}
		err := tx.SetRuling(ctx, store.SetRulingParams{ID: bug.ID, Ruling: ruling, RulingNote: note, RuledBy: h.Name})
		switch {
		case err != nil:
		case ruling == "":
			err = tx.RequestWork(ctx, bug.ID, store.Request{})
		default:
			err = tx.CancelWork(ctx, bug.ID)
		}
		if err != nil {
			return fmt.Errorf("ruling on bug %d: %w", bug.ID, err)
		}
		return h.note(ctx, tx, store.AddEventParams{Kind: store.EventRuling, Value: string(ruling), Text: note})
	})
}
