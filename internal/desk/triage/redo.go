package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Run queues the bug ahead of all else. With a version it measures that one;
// with none it starts from the thread, and bisects. Known runs are not repeated.
func (h Actor) Run(ctx context.Context, release string) error {
	request := store.Request{Redraft: true}
	if release != "" {
		v, err := parseVersion(release)
		if err != nil {
			return err
		}
		request = store.Request{Versions: []string{v}, Ends: true}
	}
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if release != "" && bug.Revision == 0 {
			return Refuse("There is no scenario to run on %s yet.", request.Versions[0])
		}
		return tx.RequestWork(ctx, bug.ID, request)
	})
}

// Bisect queues a bisection of the scenario as it stands.
func (h Actor) Bisect(ctx context.Context) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error { return tx.RequestWork(ctx, bug.ID, store.Request{}) })
}

// Cancel ends the bug's job, and keeps what was known before it.
func (h Actor) Cancel(ctx context.Context) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error { return tx.CancelWork(ctx, bug.ID) })
}

// Redo discards the sandbox's verdict on one version, or with none on all, and
// runs it again. The old runs are kept, and count no more.
func (h Actor) Redo(ctx context.Context, release string) (err error) {
	if release != "" {
		if release, err = parseVersion(release); err != nil {
			return err
		}
	}
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		kept := slices.DeleteFunc(slices.Clone(bug.Measured), func(c verdict.Cell) bool { return release == "" || c.Version == release })
		request := store.Request{Redraft: true}
		if release != "" {
			if len(kept) == len(bug.Measured) {
				return Refuse("There is no verdict on %s to discard.", release)
			}
			request = store.Request{Versions: []string{release}, Ends: true}
		}
		if _, err := tx.DiscardRuns(ctx, store.DiscardRunsParams{BugID: bug.ID, Version: release, DiscardedBy: h.Name}); err != nil {
			return fmt.Errorf("discarding verdicts of bug %d: %w", bug.ID, err)
		}
		if err := errors.Join(tx.DeleteMeasuredClaims(ctx, bug.ID), h.restart(ctx, tx, bug, kept, request)); err != nil {
			return err
		}
		return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventDiscard, Version: release})
	})
}

// restart queues the bug with only the kept verdicts. Unless one of those shows
// the bug, its outcome is open again.
func (h Actor) restart(ctx context.Context, tx *store.Tx, bug store.Bug, kept verdict.Strip, request store.Request) error {
	result := store.SetBugResultParams{ID: bug.ID, Symptom: bug.Symptom, Revision: bug.Revision, Measured: kept}
	if kept.Shown() {
		result.Search = bug.Search
	} else {
		request.Redraft, request.Ends = true, false
	}
	if err := tx.SetBugResult(ctx, result); err != nil {
		return fmt.Errorf("dropping the result of bug %d: %w", bug.ID, err)
	}
	return tx.RequestWork(ctx, bug.ID, request)
}
