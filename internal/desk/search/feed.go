package search

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Change is an issue's last change. The feed holds each issue once, so a position in it never gets too old.
type Change struct {
	store.Change
	// Subject is nil for an issue that is deleted, or no longer the reader's to see.
	Subject *triage.Subject
}

// PlaceChanges gives the committed changes their positions.
func PlaceChanges(ctx context.Context, s *store.Store) error {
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

// LastChange returns the position after which only later changes follow.
func (x Index) LastChange(ctx context.Context) (int64, error) {
	if err := PlaceChanges(ctx, x.store); err != nil {
		return 0, err
	}
	return x.store.LastChangePosition(ctx)
}

// ChangesAfter returns up to most entries that follow a position, oldest first.
func (x Index) ChangesAfter(ctx context.Context, position int64, most int32) ([]Change, error) {
	if err := PlaceChanges(ctx, x.store); err != nil {
		return nil, err
	}
	changes, err := x.store.ChangesAfter(ctx, store.ChangesAfterParams{After: position, Most: most, PublicOnly: x.audience < workflow.Admins})
	if err != nil {
		return nil, fmt.Errorf("reading the feed: %w", err)
	}
	var ids []int64
	for _, change := range changes {
		ids = append(ids, change.IssueID)
	}
	subjects, err := triage.OpenAll(ctx, x.store, ids, x.audience)
	var entries []Change
	for _, change := range changes {
		entries = append(entries, Change{change, subjects[change.IssueID]})
	}
	return entries, err
}
