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
	// AsOf is when the person's page was made, if they had one.
	AsOf time.Time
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
const MaxBulk = 1000

// Decide applies one decision to all the issues or to none. It returns the id that
// Undo takes, or zero where nothing had to change.
func Decide(ctx context.Context, s *store.Store, name string, subjects []Subject, d Decision) (int64, error) {
	if len(subjects) == 0 || len(subjects) > MaxBulk {
		return 0, Refuse("Choose from 1 to %d issues.", MaxBulk)
	}
	var id int64
	err := s.InTx(ctx, func(tx *store.Tx) (err error) {
		var followers []Subject
		if d.Do == Duplicate && d.Of != nil {
			if d.Of, followers, err = settleDuplicates(ctx, tx, subjects, *d.Of); err != nil {
				return err
			}
		}
		apply, text, err := d.change()
		// Bugs are locked in one order, so that two decisions cannot deadlock.
		all := slices.SortedFunc(slices.Values(slices.Concat(subjects, followers)), func(a, b Subject) int {
			return cmp.Compare(a.Bug.ID, b.Bug.ID)
		})
		for i := 0; i < len(all) && err == nil; i++ {
			change := apply
			if slices.ContainsFunc(followers, func(f Subject) bool { return f.Bug.ID == all[i].Bug.ID }) {
				change = func(m *store.Marks) { m.DuplicateOf = d.Of.Issue.ID }
			}
			id, err = d.applyTo(ctx, tx, all[i], change, id, store.AddDecisionParams{Actor: name, Text: text})
		}
		return err
	})
	return id, err
}

// applyTo changes one issue's marks as part of a decision, which it stores unless that has an id already. It returns the id.
func (d Decision) applyTo(ctx context.Context, tx *store.Tx, subject Subject, change func(*store.Marks), id int64,
	decision store.AddDecisionParams) (int64, error) {
	bug, err := tx.LockBug(ctx, subject.Bug.ID)
	before, after := bug.Marks(), bug.Marks()
	if change(&after); err == nil && after == before {
		return id, nil
	}
	if err == nil && before.Ruling != "" && rulingOf(before) != rulingOf(after) {
		err = d.checkSeen(ctx, tx, subject, bug)
	}
	if err == nil && id == 0 {
		id, err = tx.AddDecision(ctx, decision)
	}
	if err == nil {
		err = tx.AddDecided(ctx, store.AddDecidedParams{DecisionID: id, BugID: bug.ID, Before: before, After: after})
	}
	if err == nil {
		err = Actor{BugID: bug.ID, Name: decision.Actor}.mark(ctx, tx, before, after, decision.Text)
	}
	if err != nil {
		return 0, fmt.Errorf("deciding on issue %d: %w", subject.Issue.ID, err)
	}
	return id, nil
}

// StaleError refuses to replace what the person has not seen.
type StaleError string

func (e StaleError) Error() string { return string(e) }

// checkSeen refuses to replace a ruling that is newer than the page on which the decision was made.
func (d Decision) checkSeen(ctx context.Context, tx *store.Tx, subject Subject, bug store.Bug) error {
	if d.AsOf.IsZero() {
		return nil
	}
	events, err := tx.EventsOfBug(ctx, bug.ID)
	if slices.ContainsFunc(events, func(e store.Event) bool { return e.Kind == workflow.EventRuling && e.CreatedAt.After(d.AsOf) }) {
		return StaleError(fmt.Sprintf("Since this page was loaded, %s has ruled on %s: %s. Send it again to replace that.",
			bug.RuledBy, subject.Name(), RulingName(bug.Ruling)))
	}
	return err
}

// mark stores new marks on the locked bug. A ruling cancels the bug's job, and withdrawing the ruling queues a new one.
func (h Actor) mark(ctx context.Context, tx *store.Tx, before, after store.Marks, text string) error {
	err := tx.Mark(ctx, h.BugID, after, h.Name)
	event := store.AddEventParams{Kind: workflow.EventTriage, Value: text}
	switch {
	case err != nil:
	case after.Ruling != "" && rulingOf(before) != rulingOf(after):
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
