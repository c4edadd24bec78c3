package triage

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/reprodesk/reprodesk/internal/live"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// AddLive judges the record that the exported script left on a real account, and
// puts it on the version strip under the person's name. It returns the version.
func (h Actor) AddLive(ctx context.Context, upload io.Reader) (release string, err error) {
	err = h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		revision, err := tx.LoadRevision(ctx, bug.ID, bug.Revision)
		if errors.Is(err, store.ErrNotFound) {
			return Refuse("There is no scenario yet that a record could be of.")
		}
		if err != nil {
			return err
		}
		run, err := live.Read(upload, revision.Scenario)
		if err != nil {
			return Refuse("The record was not taken: %v.", err)
		}
		judged := verdict.Judge(revision.Scenario, run)
		if err := tx.SaveRun(ctx, bug.ID, run, judged, h.Name); err != nil {
			return err
		}
		release = run.Provider.Version
		return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventVerdict, Version: release, Value: string(judged.Kind),
			Text: "Recorded on a real account."})
	})
	return release, err
}

// DiscardLive takes a version's live records off the strip.
func (h Actor) DiscardLive(ctx context.Context, release string) error {
	return h.act(ctx, func(tx *store.Tx, bug store.Bug) error {
		if release, _ = version.Parse(release); release == "" {
			return Refuse("Name the version whose live records are to go.")
		}
		discarded, err := tx.DiscardRuns(ctx, store.DiscardRunsParams{BugID: bug.ID, Version: release, Live: true, DiscardedBy: h.Name})
		if err != nil {
			return fmt.Errorf("discarding live records of bug %d: %w", bug.ID, err)
		}
		if discarded == 0 {
			return Refuse("There is no live record of %s.", release)
		}
		return h.note(ctx, tx, store.AddEventParams{Kind: workflow.EventDiscard, Version: release, Text: "Its live records."})
	})
}
