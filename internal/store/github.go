package store

import (
	"context"
	"fmt"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// GitHubQueue holds the jobs that talk to GitHub for long, so that they keep no delivery waiting.
const GitHubQueue = "github"

// SyncArgs is the job that brings one repository up to date.
type SyncArgs struct {
	RepositoryID int64 `json:"repository_id"`
}

// Kind implements river.JobArgs.
func (SyncArgs) Kind() string { return "sync" }

// InsertOpts leaves retries to the sync, which knows when a rate limit ends.
func (SyncArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: GitHubQueue, MaxAttempts: 1}
}

// DeliveryArgs is the job that applies one webhook delivery.
type DeliveryArgs struct {
	DeliveryID int64 `json:"delivery_id"`
}

// Kind implements river.JobArgs.
func (DeliveryArgs) Kind() string { return "delivery" }

// ReadArgs is the job that reads the facts and claims of issues that have changed.
type ReadArgs struct {
	IssueIDs []int64 `json:"issue_ids"`
}

// Kind implements river.JobArgs.
func (ReadArgs) Kind() string { return "read" }

// BacklogArgs is the job that queues a repository's accepted backlog.
type BacklogArgs struct {
	RepositoryID int64 `json:"repository_id"`
}

// Kind implements river.JobArgs.
func (BacklogArgs) Kind() string { return "backlog" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (BacklogArgs) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: GitHubQueue} }

// TendArgs is the periodic job that starts what has become due: syncs, and
// reports that waited for their author's turn.
type TendArgs struct{}

// Kind implements river.JobArgs.
func (TendArgs) Kind() string { return "tend" }

// DeliveryState says what became of a webhook delivery. It is mirrored by a check in the schema.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryQueued  DeliveryState = "queued"
	DeliveryApplied DeliveryState = "applied"
	DeliveryIgnored DeliveryState = "ignored"
	DeliveryFailed  DeliveryState = "failed"
)

// Floor returns the oldest version that is run unasked, or "" for no limit. Unless
// it is set, that of a repository on GitHub is the start of the major version
// before the newest build's.
func (r Repository) Floor(builds []string) string {
	major := 0
	for _, v := range builds {
		if !version.IsPrerelease(v) {
			major = max(major, version.Major(v))
		}
	}
	if r.VersionFloor != "" || r.GithubID == nil || major < 2 {
		return r.VersionFloor
	}
	return fmt.Sprintf("%d.0.0", major-1)
}

// attachLinked adds the Gists and attachments that were fetched for a thread.
func (q *Queries) attachLinked(ctx context.Context, issue Issue, t *thread.Thread) error {
	if issue.GithubID == nil {
		return nil
	}
	files, err := q.LinkedFiles(ctx, issue.ID)
	if err != nil {
		return fmt.Errorf("loading the linked files of issue %d: %w", issue.ID, err)
	}
	for _, file := range files {
		t.Attach(file.URL, file.Text)
	}
	return nil
}

// ReusePlans lets this transaction use cached plans, which the store turns off for
// its searches. A backfill would spend most of its time planning.
func (tx *Tx) ReusePlans(ctx context.Context) error {
	_, err := tx.Conn.Exec(ctx, "SET LOCAL plan_cache_mode = auto")
	return err
}
