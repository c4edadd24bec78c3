package desk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"

	"github.com/riverqueue/river/rivertype"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Accounts returns the use cases for sessions and tokens.
func (d *Desk) Accounts() access.Accounts { return access.In(d.store) }

// Jobs is the queue of jobs, as an admin sees it.
type Jobs interface {
	CountJobs(context.Context) (map[rivertype.JobState]int64, error)
	FirstJobs(ctx context.Context, states []rivertype.JobState, most int) ([]Job, error)
	JobsAfter(ctx context.Context, id int64, state rivertype.JobState, most int32) ([]Job, error)
	RetryJob(ctx context.Context, id int64) error
	CancelJob(ctx context.Context, id int64) error
}

// Jobs returns the queue.
func (d *Desk) Jobs() Jobs { return d.store }

// Ready returns why this process cannot serve the desk, in words that anybody may read.
func (d *Desk) Ready(ctx context.Context) error {
	schema, err := d.store.Schema(ctx)
	if err != nil {
		slog.Warn("not ready", "error", err)
		return errors.New("Postgres does not answer") //nolint:staticcheck // It starts with a name.
	}
	if schema.Check() != nil {
		return errors.New("a newer release has migrated the database: upgrade this process")
	}
	return nil
}

// Census counts what an operator watches, with only the bugs that the audience may see.
func (d *Desk) Census(ctx context.Context, audience workflow.Audience) ([]store.Count, error) {
	return d.store.Census(ctx, audience)
}

// AllIsPublic reports whether the desk holds nothing that visitors may not see.
func (d *Desk) AllIsPublic(ctx context.Context) bool {
	all, err := d.store.AllIsPublic(ctx)
	return all && err == nil
}

// Once carries out a token's request unless its idempotency key has been used, and returns the answer that is
// stored for the key. The answer's status is 0 while a first request is under way. do returns an HTTP status
// and body. Only a success is kept, so that a refused request can be mended and sent with the same key.
func (s Session) Once(ctx context.Context, key string, request []byte, do func() (int, []byte)) (first *store.IdempotencyKey, err error) {
	id, digest := store.GetIdempotencyKeyParams{TokenID: s.Token.ID, Key: key}, sha256.Sum256(request)
	taken, err := s.store.TakeIdempotencyKey(ctx, store.TakeIdempotencyKeyParams{TokenID: id.TokenID, Key: key, Request: digest[:]})
	if err != nil {
		return nil, err
	}
	if taken == 0 {
		row, err := s.store.GetIdempotencyKey(ctx, id)
		if errors.Is(err, ErrNotFound) { // The first request has failed just now.
			return &row, nil
		}
		if err == nil && !bytes.Equal(row.Request, digest[:]) {
			err = triage.RefusalError("This Idempotency-Key was used for another request. Choose a new one.")
		}
		return &row, err
	}
	if status, body := do(); status < http.StatusMultipleChoices {
		err = s.store.SetIdempotentAnswer(ctx, store.SetIdempotentAnswerParams{TokenID: id.TokenID, Key: key, Status: int32(status), Body: body})
	} else {
		err = s.store.FreeIdempotencyKey(ctx, store.FreeIdempotencyKeyParams(id))
	}
	if err != nil {
		slog.Error("the answer to an idempotency key is not kept", "error", err)
	}
	return nil, nil
}
