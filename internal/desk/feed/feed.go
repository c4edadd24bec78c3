// Package feed tells which issues have changed since a reader last asked. It holds
// each issue once, at its last change, so a position never gets too old.
package feed

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Entry is an issue's last change.
type Entry struct {
	store.Change
	// Subject is nil for an issue that is deleted, or no longer the reader's to see.
	Subject *triage.Subject
}

// Place gives the committed changes their positions.
func Place(ctx context.Context, s *store.Store) error {
	marked, err := s.HasChangeMarks(ctx)
	if marked {
		err = s.InTx(ctx, func(tx *store.Tx) error {
			if err := tx.Serialize(ctx, "the feed"); err != nil {
				return err
			}
			return tx.PlaceChanges(ctx)
		})
	}
	if err != nil {
		return fmt.Errorf("putting changes into the feed: %w", err)
	}
	return nil
}

// End returns the position after which only later changes follow.
func End(ctx context.Context, s *store.Store) (int64, error) {
	if err := Place(ctx, s); err != nil {
		return 0, err
	}
	return s.LastChangePosition(ctx)
}

// After returns up to most entries that follow a position, oldest first.
func After(ctx context.Context, s *store.Store, position int64, most int32, audience workflow.Audience) ([]Entry, error) {
	if err := Place(ctx, s); err != nil {
		return nil, err
	}
	changes, err := s.ChangesAfter(ctx, store.ChangesAfterParams{After: position, Most: most, PublicOnly: audience < workflow.Admins})
	if err != nil {
		return nil, fmt.Errorf("reading the feed: %w", err)
	}
	var ids []int64
	for _, change := range changes {
		ids = append(ids, change.IssueID)
	}
	subjects, err := triage.OpenAll(ctx, s, ids, audience)
	var entries []Entry
	for _, change := range changes {
		entries = append(entries, Entry{change, subjects[change.IssueID]})
	}
	return entries, err
}
