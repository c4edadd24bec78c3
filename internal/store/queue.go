package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"
)

// River's table is no part of the schema that sqlc knows, so these queries stand here.

// Job is a job that has not ended well.
type Job struct {
	ID                   int64
	Kind                 string
	State                rivertype.JobState
	Attempt, MaxAttempts int
	// Worker made its last attempt, and Error is that of the last one that failed.
	Worker, Error string
	// At is when it started, is due, or was given up.
	At time.Time
	// IssueID is zero for a job that is about no one issue.
	IssueID         int64
	Title, Progress string
}

// JobCount is how many jobs are in one state.
type JobCount struct {
	State rivertype.JobState
	Jobs  int64
}

// A reproduce job whose ticket is no longer its bug's does nothing, and so is not shown.
const openJobs = ` FROM river_job j
	LEFT JOIN bugs b ON j.kind = 'reproduce' AND b.id = (j.args ->> 'bug_id')::bigint AND b.ticket = (j.args ->> 'ticket')::integer
	LEFT JOIN issues i ON i.bug_id = b.id
	WHERE j.state IN ('running', 'available', 'scheduled', 'retryable', 'discarded') AND (j.kind <> 'reproduce' OR b.id IS NOT NULL)`

// OpenJobs returns the counts of all jobs that run, wait or have failed, and the first of each state.
func (s *Store) OpenJobs(ctx context.Context, each int) ([]JobCount, []Job, error) {
	rows, _ := s.Pool.Query(ctx, "SELECT j.state::text, count(*)"+openJobs+" GROUP BY 1")
	counts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[JobCount])
	if err != nil {
		return nil, nil, fmt.Errorf("counting the jobs: %w", err)
	}
	rows, _ = s.Pool.Query(ctx, `SELECT id, kind, state, attempt, max_attempts, worker, error, at, issue, title, progress FROM (
		SELECT j.id, j.kind, j.state::text, j.attempt, j.max_attempts,
			coalesce(j.attempted_by[cardinality(j.attempted_by)], '') AS worker, coalesce(j.errors[cardinality(j.errors)] ->> 'error', '') AS error,
			coalesce(j.finalized_at, CASE j.state WHEN 'running' THEN j.attempted_at END, j.scheduled_at) AS at,
			coalesce(i.id, 0) AS issue, coalesce(i.title, '') AS title, coalesce(b.progress, '') AS progress,
			row_number() OVER (PARTITION BY j.state ORDER BY j.finalized_at DESC, j.priority, j.scheduled_at, j.id) AS place`+openJobs+`
	) jobs WHERE place <= $1 ORDER BY place`, each)
	jobs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
	if err != nil {
		return nil, nil, fmt.Errorf("listing the jobs: %w", err)
	}
	return counts, jobs, nil
}

// RetryJob makes a job that waits or was given up due at once.
func (s *Store) RetryJob(ctx context.Context, id int64) error {
	return s.changeJob(ctx, "work = 'queued', progress = ''", func(tx pgx.Tx) (*rivertype.JobRow, error) { return s.jobs.JobRetryTx(ctx, tx, id) })
}

// CancelJob ends a job, or keeps it from starting.
func (s *Store) CancelJob(ctx context.Context, id int64) error {
	return s.changeJob(ctx, "work = 'idle', stage = '', progress = '', ticket = ticket + 1",
		func(tx pgx.Tx) (*rivertype.JobRow, error) { return s.jobs.JobCancelTx(ctx, tx, id) })
}

// changeJob keeps a bug in step with its job.
func (s *Store) changeJob(ctx context.Context, setBug string, change func(pgx.Tx) (*rivertype.JobRow, error)) error {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		job, err := change(tx)
		if err == nil && job.Kind == (ReproduceArgs{}).Kind() {
			_, err = tx.Exec(ctx, "UPDATE bugs SET "+setBug+` WHERE work <> 'idle'
				AND id = ($1::json ->> 'bug_id')::bigint AND ticket = ($1::json ->> 'ticket')::integer`, string(job.EncodedArgs))
		}
		return err
	})
	if errors.Is(err, rivertype.ErrNotFound) {
		return ErrNotFound
	}
	return err
}
