// Package checks keeps what a provider's CI says that a commit does to its bugs.
// That ran on somebody else's machine, so it is shown as their word, and changes
// no verdict and no fix status.
package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Report is one commit's results.
type Report struct {
	Commit      string
	PullRequest int32
	// Against is the release that the commit was compared with.
	Against string
	By      string
	Results []Result
}

// Result is what the commit does to one revision of an issue's scenario.
type Result struct {
	IssueID  int64
	Revision int32
	Change   fix.Change
	Reason   string
}

// Changes lists what a result can be.
func Changes() []fix.Change {
	return []fix.Change{fix.NewFailure, fix.NotFixed, fix.NowFixed, fix.StillGood, fix.StillAffected, fix.NotCompared}
}

// Save stores all of a report, or nothing. A commit's later result on a bug replaces the earlier.
func Save(ctx context.Context, s *store.Store, r Report, audience workflow.Audience) error {
	against, err := version.Parse(r.Against)
	if err != nil {
		return triage.Refuse("%v.", err)
	}
	var rows []store.SetCheckParams
	for _, result := range r.Results {
		bugID, err := result.bug(ctx, s, audience)
		if err != nil {
			return err
		}
		rows = append(rows, store.SetCheckParams{
			BugID: bugID, Commit: r.Commit, PullRequest: r.PullRequest, Revision: result.Revision,
			Against: against, Change: result.Change, Reason: thread.Clean(result.Reason), ReportedBy: r.By,
		})
	}
	return s.InTx(ctx, func(tx *store.Tx) error {
		for _, row := range rows {
			if err := tx.SetCheck(ctx, row); err != nil {
				return fmt.Errorf("storing the check of %s: %w", r.Commit, err)
			}
		}
		return nil
	})
}

func (r Result) bug(ctx context.Context, s *store.Store, audience workflow.Audience) (int64, error) {
	if !slices.Contains(Changes(), r.Change) {
		return 0, triage.Refuse("%.40q is no change. Choose one of %v.", r.Change, Changes())
	}
	subject, err := triage.Open(ctx, s, r.IssueID, audience)
	if err == nil {
		_, err = s.GetScenario(ctx, store.GetScenarioParams{BugID: subject.Bug.ID, Revision: r.Revision})
	}
	if errors.Is(err, store.ErrNotFound) {
		return 0, triage.Refuse("There is no issue %d with a scenario of revision %d.", r.IssueID, r.Revision)
	}
	return subject.Bug.ID, err
}
