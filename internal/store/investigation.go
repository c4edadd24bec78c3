package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// InvestigationQueue holds the jobs that probe and compile for minutes or hours, so that no report waits behind one.
const InvestigationQueue = "investigations"

// InvestigationArgs is the job that carries out one investigation.
type InvestigationArgs struct {
	InvestigationID int64 `json:"investigation_id"`
}

// Kind implements river.JobArgs.
func (InvestigationArgs) Kind() string { return "investigation" }

// PullArgs is the job that asks GitHub for a pull request's head, and decides whether to check it.
type PullArgs struct {
	RepositoryID int64 `json:"repository_id"`
	Number       int32 `json:"number"`
	// Command is set if a comment asks for the check. It has no issue. CommentedAt is its time.
	Command     *CommandArgs `json:"command,omitempty"`
	CommentedAt time.Time    `json:"commented_at,omitzero"`
}

// Kind implements river.JobArgs.
func (PullArgs) Kind() string { return "pull_request" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (PullArgs) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: GitHubQueue} }

// CheckRunArgs is the job that shows a pull request's investigation on GitHub, if write-back is on.
type CheckRunArgs InvestigationArgs

// Kind implements river.JobArgs.
func (CheckRunArgs) Kind() string { return "check_run" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (CheckRunArgs) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: GitHubQueue} }

// HasSource reports whether the repository holds its provider's code, going by the name that both registries require.
func (r Repository) HasSource() bool {
	return r.GithubID != nil && r.Provider != "" &&
		strings.HasSuffix(strings.ToLower(r.Name), "/terraform-provider-"+scenario.ProviderName(r.Provider))
}

// Key returns the repository's id for a column that may be null. A repository that is not stored has none.
func (r Repository) Key() *int64 {
	if r.ID == 0 {
		return nil
	}
	return &r.ID
}

// SourceOf returns the repository that has a provider's code. With none connected, it returns one with the default settings.
func (q *Queries) SourceOf(ctx context.Context, provider string) (Repository, error) {
	repository, err := q.SourceRepository(ctx, provider)
	if errors.Is(err, ErrNotFound) {
		return q.RepositoryOf(ctx, Issue{})
	}
	return repository, err
}

// Investigate queues an investigation and returns its id. If the same one waits or runs already, it returns that.
func (tx *Tx) Investigate(ctx context.Context, row AddInvestigationParams) (int64, error) {
	if err := tx.Serialize(ctx, "investigations of "+row.Provider); err != nil {
		return 0, err
	}
	id, err := tx.FindSameInvestigation(ctx, FindSameInvestigationParams{
		Kind: string(row.Kind), Provider: row.Provider, Resource: row.Resource, PullRequest: row.PullRequest, Base: row.Base, Head: row.Head,
		RepositoryID: row.RepositoryID, BugID: row.BugID, ParentID: row.ParentID,
	})
	if !errors.Is(err, ErrNotFound) {
		return id, err
	}
	row.State = workflow.InvestigationQueued
	if id, err = tx.AddInvestigation(ctx, row); err != nil {
		return 0, fmt.Errorf("storing the investigation: %w", err)
	}
	priority := workflow.ForNewReport
	if row.Kind == workflow.ReleaseCheck || row.ParentID != nil {
		priority = workflow.ForRelease
	} else if row.AskedBy != "" {
		priority = workflow.ForPerson
	}
	return id, tx.QueueInvestigation(ctx, id, priority)
}

// QueueInvestigation queues the job of an investigation that is stored.
func (tx *Tx) QueueInvestigation(ctx context.Context, id int64, priority workflow.Priority) error {
	return tx.Enqueue(ctx, InvestigationArgs{id}, &river.InsertOpts{Queue: InvestigationQueue, Priority: int(priority)})
}

// FollowPulls queues what some pull requests call for: a look at each open one that closes a
// reproduced issue and, where one of those in merged may have fixed a bug, a run on the default branch.
func (tx *Tx) FollowPulls(ctx context.Context, r Repository, numbers, merged []int32) error {
	if !r.HasSource() || len(numbers)+len(merged) == 0 {
		return nil
	}
	due, err := tx.PullsToLookAt(ctx, PullsToLookAtParams{RepositoryID: r.ID, Numbers: numbers})
	for i := 0; err == nil && i < len(due); i++ {
		err = tx.Enqueue(ctx, PullArgs{RepositoryID: r.ID, Number: due[i]}, nil)
	}
	if err != nil || len(merged) == 0 {
		return err
	}
	bugs, err := tx.BugsWithMergedFixes(ctx, BugsWithMergedFixesParams{RepositoryID: r.ID, Provider: r.Provider, Numbers: merged})
	if len(bugs) > 0 {
		_, err = tx.Investigate(ctx, AddInvestigationParams{Kind: workflow.DefaultBranch, Provider: r.Provider, RepositoryID: &r.ID})
	}
	return err
}

// FailOrphanedInvestigations ends those whose job an admin has cancelled. River's table is unknown to sqlc.
func (s *Store) FailOrphanedInvestigations(ctx context.Context) error {
	_, err := s.Pool.Exec(ctx, `UPDATE investigations i SET state = 'failed', progress = '', summary = 'Its job was cancelled.'
		WHERE state IN ('queued', 'running') AND NOT EXISTS (SELECT FROM river_job j
			WHERE j.kind = $1 AND j.finalized_at IS NULL AND (j.args ->> 'investigation_id')::bigint = i.id)`, InvestigationArgs{}.Kind())
	return err
}
