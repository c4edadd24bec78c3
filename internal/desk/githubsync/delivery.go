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
		// Releases and labels have no time of change, so only the order of their deliveries tells which state is newer.
		note := store.NoteOvertakenParams{ID: id, Result: "Not replayed, as it could undo a later delivery about the same thing."}
		if overtaken, err := tx.NoteOvertaken(ctx, note); err != nil || overtaken > 0 {
			return err
		}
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
		// Deliveries are applied in turn, so none waits for the disk. If Postgres loses this, it loses the job's end too.
		if _, err := tx.Conn.Exec(ctx, "SET LOCAL synchronous_commit = off"); err != nil {
			return err
		}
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
		err = errors.Join(err, f.Store.SetDeliveryResult(ctx, store.SetDeliveryResultParams{
			ID: id, State: workflow.DeliveryFailed, Result: thread.Clean(err.Error()),
		}))
	}
	return err
}

// ignoredError says why a delivery changes nothing.
type ignoredError string

func (e ignoredError) Error() string { return string(e) }

// ErrBadPayload marks a delivery that is not what its event's name says.
var ErrBadPayload = errors.New("bad payload")

// Delivery is one call of the webhook, whose signature has been checked.
type Delivery struct {
	GUID, Event string
	Payload     []byte
}

// Receive stores a delivery and queues it, both or neither. It returns a line for
// GitHub's own list of deliveries.
func (f *Syncer) Receive(ctx context.Context, d Delivery) (string, error) {
	row, refusal := deliveryRow(d)
	switch added, err := f.Store.AddDelivery(ctx, row); {
	case err != nil:
		return "", fmt.Errorf("storing the delivery: %w", err)
	case !added:
		return "Received before.", refusal
	case row.State == workflow.DeliveryQueued:
		return "Queued.", nil
	}
	return row.Result, refusal
}

// deliveryRow also returns why a delivery is refused, which is stored all the same.
func deliveryRow(d Delivery) (row store.Delivery, refusal error) {
	row = store.Delivery{Guid: short(d.GUID), Event: short(d.Event), State: workflow.DeliveryIgnored, Result: "Not an event that is followed."}
	if d.Event == "ping" {
		row.Result = "The webhook works."
	}
	if !github.Follows(d.Event) {
		return row, nil
	}
	e, err := github.ParseEvent(d.Event, d.Payload)
	if err != nil {
		row.State, row.Result = workflow.DeliveryFailed, thread.Clean(err.Error())
		return row, fmt.Errorf("%w: %w", ErrBadPayload, err)
	}
	row.State, row.Result, row.Payload, row.Action = workflow.DeliveryQueued, "", d.Payload, short(e.Action)
	row.Subject, row.Quotes = describe(e)
	return row, nil
}

func short(text string) string { return thread.Clean(text[:min(len(text), 100)]) }

func describe(e github.Event) (subject string, quotes []string) {
	subject, quotes = e.Repository.Name, []string{quote(aRepository, e.Repository.ID)}
	for _, issue := range []*github.Issue{e.Issue, e.Changes.NewIssue} {
		if issue != nil {
			quotes = append(quotes, quote(anIssue, issue.ID))
		}
	}
	if e.Comment != nil {
		quotes = append(quotes, quote(aComment, e.Comment.ID))
	}
	switch {
	case e.Issue != nil:
		subject += fmt.Sprint("#", e.Issue.Number)
	case e.Pull != nil:
		subject += fmt.Sprint("#", e.Pull.Number)
	case e.Release != nil:
		subject += " " + short(string(e.Release.Tag))
	}
	return subject, quotes
}
