package triage

import (
	"slices"
	"strings"
	"time"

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
		return func(m *store.Marks) { m.Ruling, m.RulingNote, m.DuplicateOf = workflow.Duplicate, note, d.Of.Issue.ID }, "Marked as a duplicate of " + d.Of.Name(), nil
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
