package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// save stores all that the job found, or nothing.
func (j *job) save(ctx context.Context, tx *store.Tx) error {
	bug, err := tx.LockBug(ctx, j.bug.ID)
	if superseded(bug, j.bug.Ticket, err) {
		return errSuperseded
	}
	if err == nil {
		err = j.saveResult(ctx, tx, bug)
	}
	if err == nil {
		bug, err = Refresh(ctx, tx, bug.ID)
	}
	if err == nil && bug.Outcome == verdict.Reproduced && (j.bug.Outcome != bug.Outcome || j.bug.Revision != bug.Revision) {
		err = followPulls(ctx, tx, bug)
	}
	if err != nil {
		return fmt.Errorf("storing the result of bug %d: %w", j.bug.ID, err)
	}
	return nil
}

// followPulls has the pull requests checked that came before the bug's scenario did.
func followPulls(ctx context.Context, tx *store.Tx, bug store.Bug) error {
	issue, err := tx.FirstIssueOfBug(ctx, bug.ID)
	if err != nil {
		return err
	}
	repository, err := tx.RepositoryOf(ctx, issue)
	if err != nil {
		return err
	}
	pulls, err := tx.PullRequestsFor(ctx, store.PullRequestsForParams{RepositoryID: repository.ID, Issue: issue.Number})
	if err != nil {
		return err
	}
	var numbers []int32
	for _, pull := range pulls {
		numbers = append(numbers, pull.Number)
	}
	return tx.FollowPulls(ctx, repository, numbers, numbers)
}

// Adopt gives a new bug a case that was measured elsewhere, with its runs. No draft from the thread replaces an author's scenario.
func Adopt(ctx context.Context, tx *store.Tx, bugID int64, c conclude.Case, author string) error {
	bug, err := tx.LockBug(ctx, bugID)
	if err != nil {
		return err
	}
	j := &job{Case: c, memory: &memory{bugID: bugID, used: c.Runs}, stored: store.Revision{Author: author}}
	j.Search.Ended = len(c.Verdicts) > 0
	if err = j.saveResult(ctx, tx, bug); err == nil {
		_, err = Refresh(ctx, tx, bugID)
	}
	return err
}

func (j *job) saveResult(ctx context.Context, tx *store.Tx, bug store.Bug) (err error) {
	row := store.SetBugResultParams{ID: bug.ID, Symptom: bug.Symptom, Measured: append(verdict.Strip{}, j.Verdicts...), Search: j.Search}
	var events []store.AddEventParams
	if j.Candidate != nil {
		row.Revision, row.Symptom = j.stored.Number, j.Candidate.Scenario.Symptom.Kind
	}
	if j.Candidate != nil && (j.Candidate.Scenario.Hash() != j.stored.Scenario.Hash() || !j.sameCaveats()) {
		revision := store.Revision{Candidate: *j.Candidate, Author: j.stored.Author, Note: j.note}
		if row.Revision, err = tx.AddRevision(ctx, bug.ID, revision); err != nil {
			return err
		}
		bug.Strip = nil
		text := cmp.Or(j.note, j.Candidate.Origin.From, "Drafted from the thread.")
		events = append(events, store.AddEventParams{Kind: workflow.EventScenario, Value: fmt.Sprint(row.Revision), Text: text})
	}
	for _, v := range j.slips {
		events = append(events, store.AddEventParams{Kind: workflow.EventTriage, Value: "Did not run " + v + ": there is no such release"})
	}
	j.Live = nil // Those have their own events.
	events = append(events, verdictEvents(bug.Strip, conclude.Conclude(j.Case).Versions)...)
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

// sameCaveats reports whether the job has found just the stored caveats. Those that a maintainer has lifted then stay lifted.
func (j *job) sameCaveats() bool {
	return slices.EqualFunc(j.Candidate.Caveats, j.stored.Caveats, func(a, b scenario.Caveat) bool {
		return a.Kind == b.Kind && a.Text == b.Text
	})
}

// verdictEvents gives one event for each kind of verdict that is new on some versions.
func verdictEvents(before, after verdict.Strip) []store.AddEventParams {
	var events []store.AddEventParams
	for _, kind := range []verdict.Kind{verdict.Affected, verdict.NotAffected, verdict.Untestable} {
		var versions []string
		for _, v := range after.Measured(kind) {
			if old, _ := before.Cell(v); old.Evidence != record.Live && (!old.Measured || old.Kind != kind) {
				versions = append(versions, v)
			}
		}
		if len(versions) > 0 {
			events = append(events, store.AddEventParams{Kind: workflow.EventVerdict, Value: string(kind), Version: strings.Join(versions, ", ")})
		}
	}
	return events
}
