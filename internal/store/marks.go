package store

import (
	"context"
	"time"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Marks are what triage has decided about a bug. They are comparable.
type Marks struct {
	Accepted bool   `json:"accepted,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	// SnoozedUntil is in Unix seconds, and DuplicateOf an issue's id. Zero is none.
	SnoozedUntil int64           `json:"snoozed_until,omitempty"`
	DuplicateOf  int64           `json:"duplicate_of,omitempty"`
	Ruling       workflow.Ruling `json:"ruling,omitempty"`
	RulingNote   string          `json:"ruling_note,omitempty"`
}

// Marks returns the bug's.
func (b Bug) Marks() Marks {
	m := Marks{Accepted: b.Accepted, Assignee: b.Assignee, Ruling: b.Ruling, RulingNote: b.RulingNote}
	if b.SnoozedUntil != nil {
		m.SnoozedUntil = b.SnoozedUntil.Unix()
	}
	if b.DuplicateOf != nil {
		m.DuplicateOf = *b.DuplicateOf
	}
	return m
}

// Mark stores a bug's marks. actor becomes the author of a changed ruling.
func (tx *Tx) Mark(ctx context.Context, bugID int64, m Marks, actor string) error {
	row := SetMarksParams{ID: bugID, Accepted: m.Accepted, Assignee: m.Assignee, Ruling: m.Ruling, RulingNote: m.RulingNote, Actor: actor}
	if m.SnoozedUntil != 0 {
		row.SnoozedUntil = new(time.Unix(m.SnoozedUntil, 0))
	}
	if m.DuplicateOf != 0 {
		row.DuplicateOf = &m.DuplicateOf
	}
	return tx.SetMarks(ctx, row)
}
