package store

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/verdict"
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

// Request says what work a bug needs. The zero value runs its scenario again,
// as far as the runs are not known.
type Request struct {
	// Redraft starts again from the thread, unless a person has edited the scenario.
	Redraft bool
	// Versions get a measured verdict, beside those that bisection picks.
	Versions []string
	// Ends spares the bisection: a draft runs on the reported and the newest
	// build, and a known scenario on Versions.
	Ends     bool
	Priority workflow.Priority
}

// RequestWork queues a job for the bug. It takes the place of any earlier one,
// and inherits what that was asked for.
func (tx *Tx) RequestWork(ctx context.Context, bugID int64, r Request) error {
	ticket, err := tx.NextTicket(ctx, NextTicketParams{ID: bugID, Redraft: r.Redraft, Bisect: !r.Ends, Wanted: r.Versions})
	if err != nil {
		return fmt.Errorf("queueing bug %d: %w", bugID, err)
	}
	opts := &river.InsertOpts{Queue: SandboxQueue, Priority: int(r.Priority)}
	if r.Priority > workflow.ForNewReport {
		opts.Queue = BacklogQueue
	}
	return tx.Enqueue(ctx, ReproduceArgs{BugID: bugID, Ticket: ticket}, opts)
}

// sketchStretch is more inferred cells in a row than a list has room to draw.
const sketchStretch = 8

// SetBugDerived stores a bug's standing, with the sketch of its strip. A strip
// can have hundreds of cells, and a list would read fifty strips.
func (tx *Tx) SetBugDerived(ctx context.Context, arg SetBugDerivedParams) (Bug, error) {
	arg.Sketch = verdict.Strip{}
	stretch := 0
	for _, cell := range arg.Strip {
		if stretch++; cell.Measured {
			stretch = 0
		}
		if cell.Reason = ""; stretch <= sketchStretch {
			arg.Sketch = append(arg.Sketch, cell)
		}
	}
	return tx.Queries.SetBugDerived(ctx, arg)
}
