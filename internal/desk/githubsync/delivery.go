package githubsync

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// ErrNoPayload says that a delivery cannot be replayed.
var ErrNoPayload = triage.Refuse("The delivery's payload is not kept: it was of no use, or quoted what has since been edited or deleted.")

func quote(kind string, githubID int64) string { return fmt.Sprint(kind, " ", githubID) }

// Replay queues a delivery again.
func (f *Syncer) Replay(ctx context.Context, id int64) error {
	return f.Store.InTx(ctx, func(tx *store.Tx) error {
		rows, err := tx.RequeueDelivery(ctx, id)
		if err != nil {
			return fmt.Errorf("replaying delivery %d: %w", id, err)
		}
		if rows == 0 {
			return ErrNoPayload
		}
		return tx.Enqueue(ctx, store.DeliveryArgs{DeliveryID: id}, nil)
	})
}

// Apply makes a stored delivery's change. It asks GitHub nothing. A failure of
// its own is noted on the delivery.
func (f *Syncer) Apply(ctx context.Context, id int64) error {
	err := f.write(ctx, func(tx *store.Tx) error {
		d, err := tx.GetDelivery(ctx, id)
		if errors.Is(err, store.ErrNotFound) || err == nil && (d.Payload == nil || d.State == workflow.DeliveryApplied) {
			return nil
		}
		if err != nil {
			return err
		}
		e, err := github.ParseEvent(d.Event, d.Payload)
		if err != nil {
			return err
		}
		result := store.SetDeliveryResultParams{ID: id, State: workflow.DeliveryApplied}
		result.Result, err = f.apply(ctx, tx, d, e)
		if reason, ok := errors.AsType[ignoredError](err); ok {
			result.State, result.Result = workflow.DeliveryIgnored, string(reason)
		} else if err != nil {
			return err
		}
		return tx.SetDeliveryResult(ctx, result)
	})
	if err != nil && ctx.Err() == nil && !store.IsOutage(err) {
		err = errors.Join(err, f.Store.SetDeliveryResult(ctx, store.SetDeliveryResultParams{ID: id, State: workflow.DeliveryFailed, Result: thread.Clean(err.Error())}))
	}
	return err
}

// ignoredError says why a delivery changes nothing.
type ignoredError string

func (e ignoredError) Error() string { return string(e) }
