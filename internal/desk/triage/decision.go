package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Verb is a kind of decision.
type Verb string

// The verbs.
const (
	// Accept takes a bug out of its queue, until it moves to another.
	Accept Verb = "accept"
	// Snooze does so for Days at most.
	Snooze Verb = "snooze"
	// Assign with no Assignee unassigns.
	Assign Verb = "assign"
	// Rule keeps the verdicts and ends the re-runs.
	Rule Verb = "rule"
	// Duplicate is a ruling that points to the issue Of.
	Duplicate Verb = "duplicate"
	// Restore puts a bug back in its queue, whatever took it out.
	Restore Verb = "restore"
)

// Decision is one act of triage.
type Decision struct {
	Do       Verb
	Days     int
	Assignee string
	Ruling   workflow.Ruling
	Note     string
	Of       *Subject
}

const (
	maxSnooze = 365
	maxName   = 60
)

// change returns what the decision does to marks, and says it in words.
func (d Decision) change() (apply func(*store.Marks), text string, err error) {
	note, err := cleanNote(d.Note)
	name := strings.TrimPrefix(strings.Join(strings.Fields(thread.Clean(d.Assignee)), " "), "@")
	switch {
	case err != nil:
		return nil, "", err
	case d.Do == Accept:
		return func(m *store.Marks) { m.Accepted, m.SnoozedUntil = true, 0 }, "Accepted", nil
	case d.Do == Snooze && d.Days >= 1 && d.Days <= maxSnooze:
		until := time.Now().AddDate(0, 0, d.Days)
		return func(m *store.Marks) { m.Accepted, m.SnoozedUntil = false, until.Unix() }, "Snoozed until " + until.UTC().Format("2 Jan 2006"), nil
	case d.Do == Snooze:
		return nil, "", Refuse("Snooze for 1 to %d days.", maxSnooze)
	case d.Do == Assign && len([]rune(name)) > maxName:
		return nil, "", Refuse("The name is longer than the limit of %d characters.", maxName)
	case d.Do == Assign && name == "":
		return func(m *store.Marks) { m.Assignee = "" }, "Unassigned", nil
	case d.Do == Assign:
		return func(m *store.Marks) { m.Assignee = name }, "Assigned to " + name, nil
	case d.Do == Rule && slices.Contains(workflow.Rulings(), d.Ruling):
		return func(m *store.Marks) { m.Ruling, m.RulingNote, m.DuplicateOf = d.Ruling, note, 0 }, "Ruled: " + RulingName(d.Ruling), nil
	case d.Do == Rule:
		return nil, "", Refuse("%.40q is no ruling. Choose one of %v.", d.Ruling, workflow.Rulings())
	case d.Do == Duplicate && d.Of != nil:
		return func(m *store.Marks) {
			m.Ruling, m.RulingNote, m.DuplicateOf = workflow.Duplicate, note, d.Of.Issue.ID
		}, "Marked as a duplicate of " + d.Of.Name(), nil
	case d.Do == Duplicate:
		return nil, "", Refuse("Name the issue that this one repeats.")
	case d.Do == Restore:
		return func(m *store.Marks) { *m = store.Marks{Assignee: m.Assignee} }, "Put back in the queue", nil
	}
	return nil, "", Refuse("%.40q is no decision.", d.Do)
}

// RulingName returns a ruling in words.
func RulingName(r workflow.Ruling) string {
	return strings.NewReplacer("wont", "won't", "_", " ").Replace(string(r))
}

// MaxBulk is how many issues one decision may be about.
const MaxBulk = 200

// Decide applies one decision to all the issues or to none. It returns the id that
// Undo takes, or zero where nothing had to change.
func Decide(ctx context.Context, s *store.Store, name string, subjects []Subject, d Decision) (id int64, err error) {
	if len(subjects) == 0 || len(subjects) > MaxBulk {
		return 0, Refuse("Choose from 1 to %d issues.", MaxBulk)
	}
	apply, text, err := d.change()
	if err != nil {
		return 0, err
	}
	// Bugs are locked in one order, so that two decisions cannot deadlock.
	subjects = slices.SortedFunc(slices.Values(subjects), func(a, b Subject) int { return cmp.Compare(a.Bug.ID, b.Bug.ID) })
	err = s.InTx(ctx, func(tx *store.Tx) error {
		if d.Do == Duplicate {
			if err := checkOriginal(ctx, tx, subjects, *d.Of); err != nil {
				return err
			}
		}
		for _, subject := range subjects {
			bug, err := tx.LockBug(ctx, subject.Bug.ID)
			before, after := bug.Marks(), bug.Marks()
			if apply(&after); err == nil && after == before {
				continue
			}
			if err == nil && id == 0 {
				id, err = tx.AddDecision(ctx, store.AddDecisionParams{Actor: name, Text: text})
			}
			if err == nil {
				err = tx.AddDecided(ctx, store.AddDecidedParams{DecisionID: id, BugID: bug.ID, Before: before, After: after})
			}
			if err == nil {
				err = Actor{BugID: bug.ID, Name: name}.mark(ctx, tx, before, after, text)
			}
			if err != nil {
				return fmt.Errorf("deciding on issue %d: %w", subject.Issue.ID, err)
			}
		}
		return nil
	})
	return id, err
}

// checkOriginal keeps duplicates from forming a circle, and a public page from
// pointing at a private one.
func checkOriginal(ctx context.Context, tx *store.Tx, subjects []Subject, original Subject) error {
	if err := tx.Serialize(ctx, "duplicates"); err != nil {
		return err
	}
	bug, err := tx.GetBug(ctx, original.Bug.ID)
	if err != nil {
		return fmt.Errorf("loading issue %d: %w", original.Issue.ID, err)
	}
	if bug.Ruling == workflow.Duplicate {
		return Refuse("That one, %s, is a duplicate itself. Name the issue that it repeats.", original.Name())
	}
	for _, subject := range subjects {
		if subject.Issue.ID == original.Issue.ID {
			return Refuse("An issue cannot be a duplicate of itself.")
		}
		if !subject.MayShow(original) || subject.Repository.Private && subject.Repository.ID != original.Repository.ID {
			return Refuse("Duplicates cannot reach into or out of a private repository, or lead from a public issue to one that is not.")
		}
	}
	return nil
}

// mark stores new marks on the locked bug. A ruling cancels the bug's job, and withdrawing the ruling queues a new one.
func (h Actor) mark(ctx context.Context, tx *store.Tx, before, after store.Marks, text string) error {
	err := tx.Mark(ctx, h.BugID, after, h.Name)
	event := store.AddEventParams{Kind: workflow.EventTriage, Value: text}
	switch {
	case err != nil:
	case after.Ruling != "" && (before.Ruling != after.Ruling || before.RulingNote != after.RulingNote):
		event.Kind, event.Text, err = workflow.EventRuling, after.RulingNote, tx.CancelWork(ctx, h.BugID)
	case after.Ruling == "" && before.Ruling != "":
		event.Kind, err = workflow.EventRuling, tx.RequestWork(ctx, h.BugID, store.Request{})
	}
	if err == nil {
		err = h.note(ctx, tx, event)
	}
	if err == nil {
		_, err = work.Refresh(ctx, tx, h.BugID)
	}
	return err
}

// Undo takes a decision back, on all its issues or on none. It refuses where
// something else has been decided on one since, which would be lost.
func Undo(ctx context.Context, s *store.Store, name string, id int64) error {
	return s.InTx(ctx, func(tx *store.Tx) error {
		decision, errDecision := tx.GetDecision(ctx, id)
		rows, errRows := tx.DecidedBy(ctx, id)
		err := cmp.Or(errDecision, errRows)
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
		for _, row := range rows {
			bug, err := tx.LockBug(ctx, row.BugID)
			if err == nil && bug.Marks() != row.After && bug.Marks() != row.Before {
				return Refuse("One of these issues has been decided on since. Undo that first.")
			}
			if err == nil {
				err = Actor{BugID: bug.ID, Name: name}.mark(ctx, tx, bug.Marks(), row.Before, "Undid “"+decision.Text+"”")
			}
			if err != nil {
				return fmt.Errorf("undoing decision %d: %w", id, err)
			}
		}
		return nil
	})
}
