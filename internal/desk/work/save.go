package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// save stores all that the job found, or nothing.
func (j *job) save(ctx context.Context, tx *store.Tx) error {
	bug, err := tx.LockBug(ctx, j.bug.ID)
	if errors.Is(err, store.ErrNotFound) || (err == nil && (bug.Ticket != j.bug.Ticket || bug.Work == workflow.Idle)) {
		return errSuperseded
	}
	if err == nil {
		err = j.saveResult(ctx, tx, bug)
	}
	if err == nil {
		_, err = Refresh(ctx, tx, bug.ID)
	}
	if err != nil {
		return fmt.Errorf("storing the result of bug %d: %w", j.bug.ID, err)
	}
	return nil
}

func (j *job) saveResult(ctx context.Context, tx *store.Tx, bug store.Bug) (err error) {
	row := store.SetBugResultParams{ID: bug.ID, Outcome: j.outcome, Reason: clean(j.reason), Symptom: bug.Symptom, Measured: append(verdict.Strip{}, j.measured...)}
	var events []store.AddEventParams
	if j.revision != nil {
		row.Revision, row.Symptom = j.revision.Number, j.revision.Scenario.Symptom.Kind
	}
	if j.revision != nil && row.Revision == 0 {
		if row.Revision, err = tx.AddRevision(ctx, bug.ID, *j.revision); err != nil {
			return err
		}
		bug.Measured = nil
		events = append(events, store.AddEventParams{Kind: workflow.EventScenario, Value: fmt.Sprint(row.Revision), Text: cmp.Or(j.revision.Note, "Drafted from the thread.")})
	}
	events = append(events, verdictEvents(bug.Measured, j.measured)...)
	if row.Outcome != bug.Outcome {
		events = append(events, store.AddEventParams{Kind: workflow.EventOutcome, Value: string(row.Outcome), Text: row.Reason})
	}
	for _, event := range events {
		event.BugID = bug.ID
		if err := tx.AddEvent(ctx, event); err != nil {
			return err
		}
	}
	if err := j.memory.save(ctx, tx); err != nil {
		return err
	}
	if err := tx.SetBugResult(ctx, row); err != nil {
		return err
	}
	return tx.FinishWork(ctx, store.FinishWorkParams{ID: bug.ID, Wanted: j.stillWanted()})
}

// verdictEvents gives one event for each kind of verdict that is new on some versions.
func verdictEvents(before, after verdict.Strip) []store.AddEventParams {
	var events []store.AddEventParams
	for _, kind := range []verdict.Kind{verdict.Affected, verdict.NotAffected, verdict.Untestable} {
		var versions []string
		for _, v := range after.Measured(kind) {
			if old, _ := before.Cell(v); !old.Measured || old.Kind != kind {
				versions = append(versions, v)
			}
		}
		if len(versions) > 0 {
			events = append(events, store.AddEventParams{Kind: workflow.EventVerdict, Value: string(kind), Version: strings.Join(versions, ", ")})
		}
	}
	return events
}
