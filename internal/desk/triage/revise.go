package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// ConflictError refuses an edit of a revision that is no longer the newest.
type ConflictError struct{ Newest int32 }

func (e ConflictError) Error() string {
	return fmt.Sprintf("The scenario changed while you were editing: it is now revision %d.", e.Newest)
}

// Revise saves a person's scenario as the revision after base, and runs it. No
// later draft from the thread replaces it. The versions are run whatever bisection picks.
func (h Actor) Revise(ctx context.Context, base int32, sc scenario.Scenario, note string, versions ...string) error {
	note, err := cleanNote(note)
	if err != nil {
		return err
	}
	wanted := make([]string, len(versions))
	for i, typed := range versions {
		if wanted[i], err = parseVersion(typed); err != nil {
			return err
		}
	}
	typed := sc
	if sc, err = Runnable(sc); err != nil {
		return err
	}
	if sc.Hash() != typed.Hash() {
		note = strings.TrimSpace(note + " What looked like a secret was replaced by a made-up value.")
	}
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if bug.Revision != base {
			return ConflictError{Newest: bug.Revision}
		}
		var before store.Revision
		if base > 0 {
			if before, err = tx.LoadRevision(ctx, bug.ID, base); err != nil {
				return err
			}
			if before.Scenario.Hash() == sc.Hash() {
				return Refuse("Nothing has changed from revision %d.", base)
			}
		}
		revision := store.Revision{Candidate: before.Edit(sc), Author: h.Name, Note: note}
		return h.adopt(ctx, tx, bug, revision, wanted...)
	})
}

// Revert makes an earlier revision the newest again. One that was drafted from
// the thread follows the thread again.
func (h Actor) Revert(ctx context.Context, number int32) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		revision, err := tx.LoadRevision(ctx, bug.ID, number)
		if errors.Is(err, store.ErrNotFound) {
			return Refuse("There is no revision %d.", number)
		}
		if err != nil || number == bug.Revision {
			return err
		}
		revision.Note = fmt.Sprintf("Back to revision %d.", number)
		return h.adopt(ctx, tx, bug, revision)
	})
}

// Assert says what holds on a healthy build, and runs the bug as a wrong value.
func (h Actor) Assert(ctx context.Context, assertion string) error {
	assertion = strings.TrimSpace(assertion)
	if err := CheckAssertion(assertion); err != nil {
		return err
	}
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		revision, err := tx.LoadRevision(ctx, bug.ID, bug.Revision)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if bug.Revision > 0 {
			if err := checkNames(ctx, tx, bug, revision, assertion); err != nil {
				return err
			}
		}
		if revision.Author != "" {
			asserted := revision.Scenario
			asserted.Symptom = asserted.Symptom.Asserting(assertion)
			return h.adopt(ctx, tx, bug, store.Revision{Candidate: revision.Edit(asserted), Author: h.Name, Note: "Asserted " + assertion})
		}
		// A drafted scenario is drafted again, so that it is reduced under the assertion.
		if err := tx.SetBugAssertion(ctx, store.SetBugAssertionParams{ID: bug.ID, Assertion: assertion}); err != nil {
			return fmt.Errorf("storing the assertion: %w", err)
		}
		if err := tx.RequestWork(ctx, bug.ID, store.Request{Redraft: true}); err != nil {
			return err
		}
		return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventScenario, Text: assertion})
	})
}

// checkNames refuses an assertion on what the scenario does not have, before any run is spent on it.
func checkNames(ctx context.Context, tx *store.Tx, bug store.Bug, revision store.Revision, assertion string) error {
	var last record.Run
	rows, err := tx.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: bug.ID, Scenario: revision.Scenario.Hash()})
	if err == nil && len(rows) > 0 {
		last, err = tx.LoadRun(ctx, bug.ID, rows[len(rows)-1].ID)
	}
	if err != nil {
		return err
	}
	return Refusal(verdict.CheckNames(assertion, *cmp.Or(revision.Unreduced, &revision.Scenario), last))
}

// adopt makes a revision the bug's, with such verdicts as it has from earlier days.
func (h Actor) adopt(ctx context.Context, tx *store.Tx, bug store.Bug, revision store.Revision, wanted ...string) error {
	runs, err := tx.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: bug.ID, Scenario: revision.Scenario.Hash()})
	result := store.SetBugResultParams{ID: bug.ID, Symptom: revision.Scenario.Symptom.Kind, Measured: measuredBy(runs)}
	if err == nil {
		result.Revision, err = tx.AddRevision(ctx, bug.ID, revision)
	}
	if err == nil {
		err = tx.SetBugResult(ctx, result)
	}
	if err == nil {
		err = tx.SetBugProvider(ctx, store.SetBugProviderParams{ID: bug.ID, Provider: revision.Scenario.Provider})
	}
	if err == nil {
		// One version that showed the bug gives bisection its start.
		affected := bug.Measured.Measured(verdict.Affected)
		err = tx.RequestWork(ctx, bug.ID, store.Request{Versions: append(wanted, affected[max(0, len(affected)-1):]...)})
	}
	if err != nil {
		return fmt.Errorf("saving the scenario of bug %d: %w", bug.ID, err)
	}
	return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventScenario, Value: fmt.Sprint(result.Revision), Text: revision.Note})
}

// measuredBy makes a strip of the sandbox's runs, of which the newest of each attempt counts.
func measuredBy(runs []store.RunsOfScenarioRow) verdict.Strip {
	attempts := map[string]map[int32]verdict.Verdict{}
	for _, run := range runs {
		if run.Evidence == record.Live {
			continue
		}
		if attempts[run.Version] == nil {
			attempts[run.Version] = map[int32]verdict.Verdict{}
		}
		attempts[run.Version][run.Attempt] = run.Verdict
	}
	strip := verdict.Strip{}
	for _, release := range version.Sorted(slices.Collect(maps.Keys(attempts))) {
		var verdicts []verdict.Verdict
		for _, attempt := range slices.Sorted(maps.Keys(attempts[release])) {
			verdicts = append(verdicts, attempts[release][attempt])
		}
		strip = append(strip, verdict.Merge(release, verdicts))
	}
	return strip
}
