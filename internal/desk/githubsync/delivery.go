package githubsync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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

// maxAlong bounds the comments that are applied along with one, and so the time for which a new report waits behind them.
const maxAlong = 50

// Apply makes a stored delivery's change. It asks GitHub nothing. A failure of its own is noted on the delivery.
// A comment takes along others that wait, since in a flood their jobs and turns cost more than their changes.
func (f *Syncer) Apply(ctx context.Context, id int64) error {
	err := f.applyWith(ctx, id, maxAlong)
	if err != nil {
		err = f.applyWith(ctx, id, 0) // The fault may be another's, whose own job will meet it.
	}
	if err != nil && ctx.Err() == nil && !store.IsOutage(err) {
		err = errors.Join(err, f.Store.SetDeliveryResult(ctx, store.SetDeliveryResultParams{
			ID: id, State: workflow.DeliveryFailed, Result: thread.Clean(err.Error()),
		}))
	}
	return err
}

func (f *Syncer) applyWith(ctx context.Context, id int64, along int) error {
	return f.Store.InTx(ctx, func(tx *store.Tx) error {
		// Deliveries are applied in turn, so none waits for the disk. If Postgres loses this, it loses the job's end too.
		if _, err := tx.Conn.Exec(ctx, "SET LOCAL synchronous_commit = off"); err != nil {
			return err
		}
		others, err := tx.TakeCommentJobs(ctx, id, along)
		if err != nil {
			return err
		}
		// Parsing redacts, which takes as long as writing does, so it comes before the turn.
		events, err := parseDeliveries(ctx, tx, append(others, id))
		if err == nil {
			err = tx.Serialize(ctx, writersTurn)
		}
		if err != nil {
			return err
		}
		// Another turn may have applied or erased some of them meanwhile.
		deliveries, err := tx.UnappliedDeliveries(ctx, slices.Collect(maps.Keys(events)))
		w, urgent := &writer{tx: tx, trustsDeliveries: !f.GitHub.IsEnterprise()}, false
		for i := 0; i < len(deliveries) && err == nil; i++ {
			d := deliveries[i]
			urgent, err = urgent || d.Event != "issue_comment" || d.Action != "created", w.applyAndNote(ctx, d, events[d.ID])
		}
		if err != nil {
			return err
		}
		return readLater(ctx, tx, w.unread, urgent)
	})
}

func parseDeliveries(ctx context.Context, tx *store.Tx, ids []int64) (map[int64]github.Event, error) {
	deliveries, err := tx.UnappliedDeliveries(ctx, ids)
	events := map[int64]github.Event{}
	for i := 0; i < len(deliveries) && err == nil; i++ {
		events[deliveries[i].ID], err = github.ParseEvent(deliveries[i].Event, deliveries[i].Payload)
	}
	return events, err
}

func (w *writer) applyAndNote(ctx context.Context, d store.Delivery, e github.Event) (err error) {
	result := store.SetDeliveryResultParams{ID: d.ID, State: workflow.DeliveryApplied}
	result.Result, err = w.apply(ctx, d, e)
	if reason, ok := errors.AsType[ignoredError](err); ok {
		result.State, result.Result = workflow.DeliveryIgnored, string(reason)
	} else if err != nil {
		return err
	}
	return w.tx.SetDeliveryResult(ctx, result)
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
