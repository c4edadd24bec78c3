package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// CheckReport is what a provider's CI says that one commit does to some bugs. That ran on somebody
// else's machine, so it is shown as their word, and changes no verdict and no fix status.
type CheckReport struct {
	Commit      string        `json:"commit" pattern:"^[0-9a-f]{7,64}$" patternDescription:"a commit's hash in lower case"`
	PullRequest int32         `json:"pull_request,omitempty" minimum:"0"`
	Against     string        `json:"against" doc:"The release that the commit was compared with."`
	Results     []CheckResult `json:"results" minItems:"1" maxItems:"200"`
}

// CheckResult is what a commit does to one issue.
type CheckResult struct {
	IssueID  int64      `json:"issue_id"`
	Revision int32      `json:"revision" doc:"Of the scenario that was run."`
	Change   fix.Change `json:"change"`
	Reason   string     `json:"reason,omitempty" maxLength:"1000"`
}

// Changes lists what a result can be.
func Changes() []fix.Change {
	return []fix.Change{fix.NewFailure, fix.NotFixed, fix.NowFixed, fix.StillGood, fix.StillAffected, fix.NotCompared}
}

// SaveChecks stores all of a report, or nothing. A commit's later result on a bug replaces the earlier.
func SaveChecks(ctx context.Context, s *store.Store, r CheckReport, by string, audience workflow.Audience) error {
	against, err := parseVersion(r.Against)
	if err != nil {
		return err
	}
	var rows []store.SetCheckParams
	for _, result := range r.Results {
		bugID, err := result.bug(ctx, s, audience)
		if err != nil {
			return err
		}
		rows = append(rows, store.SetCheckParams{
			BugID: bugID, Commit: r.Commit, PullRequest: r.PullRequest, Revision: result.Revision,
			Against: against, Change: result.Change, Reason: thread.Clean(result.Reason), ReportedBy: by,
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

func (r CheckResult) bug(ctx context.Context, s *store.Store, audience workflow.Audience) (int64, error) {
	if !slices.Contains(Changes(), r.Change) {
		return 0, Refuse("%.40q is no change. Choose one of %v.", r.Change, Changes())
	}
	subject, err := Open(ctx, s, r.IssueID, audience)
	if err == nil {
		_, err = s.GetScenario(ctx, store.GetScenarioParams{BugID: subject.Bug.ID, Revision: r.Revision})
	}
	if errors.Is(err, store.ErrNotFound) {
		return 0, Refuse("There is no issue %d with a scenario of revision %d.", r.IssueID, r.Revision)
	}
	return subject.Bug.ID, err
}
