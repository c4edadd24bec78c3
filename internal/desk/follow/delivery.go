package follow

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// ErrBadPayload marks a delivery that is not what its event's name says.
var ErrBadPayload = errors.New("bad payload")

// ErrNoPayload says that a delivery cannot be replayed.
var ErrNoPayload = errors.New("the delivery's payload is not kept: it was of no use, or quoted what has since been deleted")

// Delivery is one call of the webhook, whose signature has been checked.
type Delivery struct {
	GUID, Event string
	Payload     []byte
}

func quote(kind string, githubID int64) string { return fmt.Sprint(kind, " ", githubID) }

// Receive stores a delivery and queues it, both or neither. It returns a line for
// GitHub's own list of deliveries.
func Receive(ctx context.Context, s *store.Store, d Delivery) (string, error) {
	row := store.AddDeliveryParams{Guid: short(d.GUID), Event: short(d.Event), State: store.DeliveryIgnored, Result: "Not an event that is followed."}
	var refusal error
	if d.Event == "ping" {
		row.Result = "The webhook works."
	} else if github.Follows(d.Event) {
		if e, err := github.ParseEvent(d.Event, d.Payload); err != nil {
			row.State, row.Result, refusal = store.DeliveryFailed, thread.Clean(err.Error()), fmt.Errorf("%w: %w", ErrBadPayload, err)
		} else {
			row.State, row.Result, row.Payload, row.Action = store.DeliveryQueued, "", d.Payload, short(e.Action)
			row.Subject, row.Quotes = describe(e)
		}
	}
	answer := row.Result
	err := s.InTx(ctx, func(tx *store.Tx) error {
		id, err := tx.AddDelivery(ctx, row)
		switch {
		case errors.Is(err, store.ErrNotFound):
			answer = "Received before."
			return nil
		case err != nil || row.State != store.DeliveryQueued:
			return err
		}
		answer = "Queued."
		return tx.Enqueue(ctx, store.DeliveryArgs{DeliveryID: id}, nil)
	})
	if err != nil {
		return "", fmt.Errorf("storing the delivery: %w", err)
	}
	return answer, refusal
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

// Replay queues a delivery again.
func Replay(ctx context.Context, s *store.Store, id int64) error {
	return s.InTx(ctx, func(tx *store.Tx) error {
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

// Apply makes a stored delivery's change. It asks GitHub nothing. A failure is
// noted on the delivery.
func (f *Follower) Apply(ctx context.Context, id int64) error {
	err := f.write(ctx, func(tx *store.Tx) error {
		d, err := tx.GetDelivery(ctx, id)
		if errors.Is(err, store.ErrNotFound) || err == nil && (d.Payload == nil || d.State == store.DeliveryApplied) {
			return nil
		}
		if err != nil {
			return err
		}
		e, err := github.ParseEvent(d.Event, d.Payload)
		if err != nil {
			return err
		}
		result := store.SetDeliveryResultParams{ID: id, State: store.DeliveryApplied}
		result.Result, err = apply(ctx, tx, d, e)
		if reason, ok := errors.AsType[ignoredError](err); ok {
			result.State, result.Result = store.DeliveryIgnored, string(reason)
		} else if err != nil {
			return err
		}
		return tx.SetDeliveryResult(ctx, result)
	})
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, f.Store.SetDeliveryResult(ctx, store.SetDeliveryResultParams{ID: id, State: store.DeliveryFailed, Result: thread.Clean(err.Error())}))
	}
	return err
}

// ignoredError says why a delivery changes nothing.
type ignoredError string

func (e ignoredError) Error() string { return string(e) }
