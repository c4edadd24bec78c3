package ingest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Upgrade reads and concludes again each bug that an earlier release left, and returns how many there were.
// One whose verdicts may rest on a fault of that release is queued behind all other work.
func Upgrade(ctx context.Context, s *store.Store) (count int, err error) {
	for ; ; count++ {
		done := false
		err := s.InTx(ctx, func(tx *store.Tx) error {
			bug, err := tx.TakeOutdatedBug(ctx)
			if done = errors.Is(err, store.ErrNotFound); err != nil {
				return err
			}
			return upgrade(ctx, tx, bug)
		})
		if done {
			return count, nil
		} else if err != nil {
			return count, fmt.Errorf("bringing a stored bug up to date: %w", err)
		}
	}
}

func upgrade(ctx context.Context, tx *store.Tx, before store.Bug) error {
	// That release did not check that an ignored edit changes anything, so such verdicts do not count until they are run again.
	unchecked := before.Symptom == scenario.IgnoredChange && before.Measured.Shown()
	if unchecked {
		result := store.SetBugResultParams{ID: before.ID, Symptom: before.Symptom, Revision: before.Revision, Measured: verdict.Strip{}}
		if err := tx.SetBugResult(ctx, result); err != nil {
			return err
		}
	}
	issue, err := tx.FirstIssueOfBug(ctx, before.ID)
	if err != nil {
		return err
	}
	if _, err := Refresh(ctx, tx, issue.ID, Options{Hold: true, Priority: workflow.ForBacklog}); err != nil {
		return err
	}
	now, err := tx.GetBug(ctx, before.ID)
	if err != nil || before.Revision == 0 || !unchecked && !mismatched(before, now.ReportedSymptom) && now.Outcome == before.Outcome {
		return err
	}
	return tx.RequestWork(ctx, before.ID, store.Request{Redraft: true, Priority: workflow.ForBacklog})
}

// mismatched reports whether an earlier release may have taken the reporter's failure for another one, or another one for theirs.
// It told no inconsistency from one at another stage, and no empty text in an error from any other.
func mismatched(before store.Bug, reported scenario.Symptom) bool {
	shown := before.Outcome == verdict.Reproduced
	return before.Symptom == scenario.InconsistentResult && shown || before.Symptom == scenario.Error &&
		(len(before.Measured.Measured(verdict.Untestable)) > 0 || shown && strings.Contains(reported.Signature, `""`))
}
