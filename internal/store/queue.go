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

// Job is a job that is running, is waiting or has failed.
type Job struct {
	ID          int64              `json:"id"`
	Kind        string             `json:"kind" doc:"Such as reproduce or delivery."`
	State       rivertype.JobState `json:"state" doc:"running; available or scheduled, which wait; retryable or discarded, which failed."`
	Attempt     int                `json:"attempt"`
	MaxAttempts int                `json:"max_attempts"`
	Worker      string             `json:"worker,omitempty" doc:"The one that made its last attempt."`
	Error       string             `json:"error,omitempty" doc:"Of the last attempt that failed."`
	At          time.Time          `json:"at" doc:"When it started, is due, or was given up."`
	IssueID     int64              `json:"issue_id,omitempty"`
	Title       string             `json:"title,omitempty"`
	Progress    string             `json:"progress,omitempty"`
}

// openJobs are those that run, wait or have failed. A reproduce job whose ticket is
// no longer its bug's does nothing, and so is none of them.
const openJobs = ` FROM river_job j
	LEFT JOIN bugs b ON j.kind = 'reproduce' AND b.id = (j.args ->> 'bug_id')::bigint AND b.ticket = (j.args ->> 'ticket')::integer
	LEFT JOIN LATERAL (SELECT id, title FROM issues WHERE bug_id = b.id ORDER BY id LIMIT 1) i ON true
	WHERE j.state IN ('running', 'available', 'scheduled', 'retryable', 'discarded') AND (j.kind <> 'reproduce' OR b.id IS NOT NULL)`

// jobColumns fill a Job.
const jobColumns = `SELECT j.id, j.kind, j.state::text, j.attempt, j.max_attempts,
	coalesce(j.attempted_by[cardinality(j.attempted_by)], ''), coalesce(j.errors[cardinality(j.errors)] ->> 'error', ''),
	coalesce(j.finalized_at, CASE j.state WHEN 'running' THEN j.attempted_at END, j.scheduled_at),
	coalesce(i.id, 0), coalesce(i.title, ''), split_part(coalesce(b.progress, ''), E'\n', 1)`

// CountJobs counts the jobs that run, wait or have failed.
func (s *Store) CountJobs(ctx context.Context) (map[rivertype.JobState]int64, error) {
	var state rivertype.JobState
	var count int64
	counts := map[rivertype.JobState]int64{}
	rows, _ := s.Pool.Query(ctx, "SELECT j.state::text, count(*)"+openJobs+" GROUP BY 1")
	if _, err := pgx.ForEachRow(rows, []any{&state, &count}, func() error { counts[state] = count; return nil }); err != nil {
		return nil, fmt.Errorf("counting the jobs: %w", err)
	}
	return counts, nil
}

// FirstJobs returns, of the jobs in some states, those that are due first or were given up last.
func (s *Store) FirstJobs(ctx context.Context, states []rivertype.JobState, most int) ([]Job, error) {
	return s.jobsWhere(ctx, "j.state::text = ANY ($1) ORDER BY j.finalized_at DESC, j.priority, j.scheduled_at, j.id LIMIT $2", states, most)
}

// JobsAfter returns the jobs that follow one, in the order of their making. With no state, any counts.
func (s *Store) JobsAfter(ctx context.Context, id int64, state rivertype.JobState, most int32) ([]Job, error) {
	return s.jobsWhere(ctx, "j.id > $1 AND $2 IN ('', j.state::text) ORDER BY j.id LIMIT $3", id, state, most)
}

func (s *Store) jobsWhere(ctx context.Context, rest string, args ...any) ([]Job, error) {
	rows, _ := s.Pool.Query(ctx, jobColumns+openJobs+" AND "+rest, args...)
	jobs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
	if err != nil {
		return nil, fmt.Errorf("listing the jobs: %w", err)
	}
	return jobs, nil
}

// JobStateError refuses a change that the job's state does not allow. Its text is for a person.
type JobStateError string

func (e JobStateError) Error() string { return string(e) }

// RetryJob makes a job that waits or has failed due at once. River would also
// repeat one that has done its work, such as obeying a command.
func (s *Store) RetryJob(ctx context.Context, id int64) error {
	return s.changeJob(ctx, id, s.jobs.JobRetryTx, rivertype.JobStateRunning, "work = 'queued', progress = ''")
}

// CancelJob ends a job, or keeps it from starting.
func (s *Store) CancelJob(ctx context.Context, id int64) error {
	return s.changeJob(ctx, id, s.jobs.JobCancelTx, rivertype.JobStateDiscarded,
		"work = 'idle', stage = '', progress = '', ticket = ticket + 1")
}

type jobChange func(context.Context, pgx.Tx, int64) (*rivertype.JobRow, error)

// changeJob changes an open job, unless it is in one state, and keeps its bug in step with it.
func (s *Store) changeJob(ctx context.Context, id int64, change jobChange, unless rivertype.JobState, setBug string) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		var state rivertype.JobState
		var open bool
		err := tx.QueryRow(ctx, "SELECT state::text, EXISTS (SELECT"+openJobs+" AND j.id = $1) FROM river_job WHERE id = $1 FOR UPDATE",
			id).Scan(&state, &open)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrNotFound
		case err != nil:
			return fmt.Errorf("loading job %d: %w", id, err)
		case state == unless, state == rivertype.JobStateCompleted, state == rivertype.JobStateCancelled:
			return JobStateError(fmt.Sprintf("Job %d is %s, so nothing was changed.", id, state))
		case !open:
			return JobStateError(fmt.Sprintf("A later request has taken the place of job %d, so nothing was changed.", id))
		}
		job, err := change(ctx, tx, id)
		if err == nil && job.Kind == (ReproduceArgs{}).Kind() {
			_, err = tx.Exec(ctx, "UPDATE bugs SET "+setBug+` WHERE work <> 'idle'
				AND id = ($1::json ->> 'bug_id')::bigint AND ticket = ($1::json ->> 'ticket')::integer`, string(job.EncodedArgs))
		}
		if err != nil {
			return fmt.Errorf("changing job %d: %w", id, err)
		}
		return nil
	})
}
