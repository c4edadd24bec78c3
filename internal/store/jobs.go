package store

import (
	"context"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// The jobs that use cases queue. Package jobs has their workers, and the periodic jobs that nobody else queues.

// MaxAttempts is how often a job is tried. River's back-off spreads six
// attempts over about a quarter of an hour.
const MaxAttempts = 6

// SandboxQueue holds the jobs that run a scenario. A host with no sandbox leaves
// them to others.
const SandboxQueue = "sandbox"

// BacklogQueue holds those of them that a backlog or a release sets off by the hundred, so that they keep no new report waiting.
const BacklogQueue = "backlog"

// GitHubQueue holds the jobs that talk to GitHub for long, so that they keep no delivery waiting.
const GitHubQueue = "github"

// ReproduceArgs is the job that brings one bug's verdicts up to date.
type ReproduceArgs struct {
	BugID int64 `json:"bug_id"`
	// Ticket stands in for River's uniqueness, which would drop a request that
	// arrives in mid-run: the newest ticket wins, and older jobs end.
	Ticket int32 `json:"ticket"`
}

// Kind implements river.JobArgs.
func (ReproduceArgs) Kind() string { return "reproduce" }

// PollReleasesArgs is the job that asks the sources for new builds.
type PollReleasesArgs struct {
	// Provider is empty for every provider that has bugs.
	Provider string `json:"provider,omitempty"`
}

// Kind implements river.JobArgs.
func (PollReleasesArgs) Kind() string { return "poll_releases" }

// ProposalArgs is the job that tries one proposal.
type ProposalArgs struct {
	ProposalID int64 `json:"proposal_id"`
}

// Kind implements river.JobArgs.
func (ProposalArgs) Kind() string { return "proposal" }

// InsertOpts gives a bot's proposal a lower priority than a person's request.
func (ProposalArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: SandboxQueue, Priority: int(workflow.ForNewReport)}
}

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

// CheckArgs is the job that asks GitHub whether a repository is still public.
type CheckArgs SyncArgs

// Kind implements river.JobArgs.
func (CheckArgs) Kind() string { return "check_repository" }

// InsertOpts gives it one attempt, since the next check is its retry.
func (CheckArgs) InsertOpts() river.InsertOpts { return SyncArgs{}.InsertOpts() }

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

// CommandArgs is the job that obeys a command in a comment, if its author may give it.
type CommandArgs struct {
	IssueID   int64  `json:"issue_id"`
	CommentID int64  `json:"comment_id"`
	AuthorID  int64  `json:"author_id"`
	Author    string `json:"author"`
	// Line is what follows "/reprodesk".
	Line string `json:"line"`
}

// Kind implements river.JobArgs.
func (CommandArgs) Kind() string { return "command" }

// One statement is one exchange with Postgres, where a transaction through River's client
// takes five, each of which waits for a busy core. The price is that no worker is
// woken: one finds the job at its next poll, within a second. A flood of comments goes after all else.
const addDeliverySQL = `WITH added AS (
		INSERT INTO deliveries (guid, event, action, subject, payload, quotes, state, result)
		VALUES ($1, $2, $3, $4, $5, coalesce($6::text[], '{}'), $7, $8)
		ON CONFLICT (guid) DO UPDATE SET state = excluded.state, result = excluded.result, payload = excluded.payload
		WHERE deliveries.state = 'failed'
		RETURNING id, state
	), queued AS (
		INSERT INTO river_job (kind, args, max_attempts, priority)
		SELECT $9, jsonb_build_object('delivery_id', id), $10, CASE $2 WHEN 'issue_comment' THEN 2 ELSE 1 END FROM added WHERE state = 'queued'
	)
	SELECT EXISTS (SELECT FROM added)`

// AddDelivery stores a delivery and, if its state is queued, its job: both or
// neither. A redelivery is not added, unless the first one failed.
func (q *Queries) AddDelivery(ctx context.Context, d Delivery) (added bool, err error) {
	err = q.db.QueryRow(ctx, addDeliverySQL, d.Guid, d.Event, d.Action, d.Subject, d.Payload, d.Quotes, d.State, d.Result,
		DeliveryArgs{}.Kind(), MaxAttempts).Scan(&added)
	return added, err
}

const takeCommentJobsSQL = `WITH taken AS (
		DELETE FROM river_job WHERE id = ANY (ARRAY(
			SELECT id FROM river_job WHERE state = 'available' AND queue = 'default' AND priority = 2 AND kind = $1 AND attempt = 0
				AND (SELECT event FROM deliveries WHERE id = $2) = 'issue_comment'
			ORDER BY scheduled_at, id LIMIT $3 FOR UPDATE SKIP LOCKED))
		RETURNING args
	)
	SELECT array_agg((args->>'delivery_id')::bigint) FROM taken`

// TakeCommentJobs deletes the oldest jobs of comments' deliveries that no worker has begun, and returns those deliveries for
// the transaction to apply. It takes none unless the given delivery is a comment's too.
func (tx *Tx) TakeCommentJobs(ctx context.Context, deliveryID int64, most int) (deliveries []int64, err error) {
	err = tx.Conn.QueryRow(ctx, takeCommentJobsSQL, DeliveryArgs{}.Kind(), deliveryID, most).Scan(&deliveries)
	return deliveries, err
}
