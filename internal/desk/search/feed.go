package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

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

// Decision is a decision that was made, with those of its issues that the reader may see.
type Decision struct {
	ID        int64        `json:"id" doc:"For undo_decision."`
	Actor     string       `json:"actor"`
	Text      string       `json:"text"`
	UndoneBy  string       `json:"undone_by,omitempty"`
	CreatedAt time.Time    `json:"created_at"`
	Issues    []NamedIssue `json:"issues"`
}

// NamedIssue is as much of an issue as a link to it needs.
type NamedIssue struct {
	ID     int64  `json:"issue_id"`
	Number int32  `json:"number,omitempty"`
	Title  string `json:"title"`
}

// Activity returns up to most decisions, newest first: those older than the one
// with the id before, or with zero the newest.
func (x Index) Activity(ctx context.Context, before int64, most int32) ([]Decision, error) {
	rows, err := x.store.RecentDecisions(ctx, store.RecentDecisionsParams{
		Before: cmp.Or(before, math.MaxInt64), Most: most, Audience: x.audience,
	})
	if err != nil {
		return nil, fmt.Errorf("listing the decisions: %w", err)
	}
	var acts []Decision
	for i, row := range rows {
		if d := row.Decision; i == 0 || rows[i-1].Decision.ID != d.ID {
			acts = append(acts, Decision{d.ID, d.Actor, d.Text, d.UndoneBy, d.CreatedAt, nil})
		}
		last := &acts[len(acts)-1]
		last.Issues = append(last.Issues, NamedIssue{row.IssueID, row.Number, row.Title})
	}
	return acts, nil
}
