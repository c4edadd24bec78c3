package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// ErrBadPayload marks a delivery that is not what its event's name says.
var ErrBadPayload = errors.New("bad payload")

// storeTimeout is far past the ten seconds that GitHub waits.
const storeTimeout = time.Minute

// Delivery is one call of the webhook, whose signature has been checked.
type Delivery struct {
	GUID, Event string
	Payload     []byte
}

// Inbox stores deliveries. Those that arrive while one is being stored share the
// next transaction, so a burst costs few commits and one connection.
type Inbox struct {
	store *store.Store
	// turn is held by whoever is storing.
	turn chan struct{}

	mu   sync.Mutex
	next *bundle
}

// A bundle is the deliveries of one transaction.
type bundle struct {
	rows []store.AddDeliveriesParams
	// answers and err are set once done is closed.
	answers []string
	err     error
	done    chan struct{}
}

// NewInbox returns an inbox, which is safe for concurrent use.
func NewInbox(s *store.Store) *Inbox { return &Inbox{store: s, turn: make(chan struct{}, 1)} }

// Receive stores a delivery and queues it, both or neither. It returns a line for
// GitHub's own list of deliveries.
func (in *Inbox) Receive(ctx context.Context, d Delivery) (string, error) {
	row, refusal := deliveryRow(d)
	b, at := in.join(row)
	select {
	case <-b.done:
	case in.turn <- struct{}{}:
		in.flush(ctx, b)
	}
	if b.err != nil {
		return "", fmt.Errorf("storing the delivery: %w", b.err)
	}
	return b.answers[at], refusal
}

func (in *Inbox) join(row store.AddDeliveriesParams) (b *bundle, at int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.next == nil {
		in.next = &bundle{done: make(chan struct{})}
	}
	in.next.rows = append(in.next.rows, row)
	return in.next, len(in.next.rows) - 1
}

// flush stores b, unless an earlier holder of the turn has, and gives up the turn.
func (in *Inbox) flush(ctx context.Context, b *bundle) {
	defer func() { <-in.turn }()
	in.mu.Lock()
	due := in.next == b
	if due {
		in.next = nil
	}
	in.mu.Unlock()
	if !due {
		return
	}
	defer close(b.done)
	// One sender that hangs up must not fail the others.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	b.err = panics.Catch(func() error { return in.store.InTx(ctx, func(tx *store.Tx) error { return b.save(ctx, tx) }) })
}

func (b *bundle) save(ctx context.Context, tx *store.Tx) (failure error) {
	var jobs []river.JobArgs
	tx.AddDeliveries(ctx, b.rows).Query(func(at int, added []int64, err error) {
		failure = cmp.Or(failure, err)
		switch {
		case len(added) == 0:
			b.answers = append(b.answers, "Received before.")
		case b.rows[at].State == store.DeliveryQueued:
			b.answers, jobs = append(b.answers, "Queued."), append(jobs, store.DeliveryArgs{DeliveryID: added[0]})
		default:
			b.answers = append(b.answers, b.rows[at].Result)
		}
	})
	if failure != nil {
		return failure
	}
	return tx.EnqueueAll(ctx, jobs)
}

// deliveryRow also returns why a delivery is refused, which is stored all the same.
func deliveryRow(d Delivery) (row store.AddDeliveriesParams, refusal error) {
	row = store.AddDeliveriesParams{Guid: short(d.GUID), Event: short(d.Event), State: store.DeliveryIgnored, Result: "Not an event that is followed."}
	if d.Event == "ping" {
		row.Result = "The webhook works."
	}
	if !github.Follows(d.Event) {
		return row, nil
	}
	e, err := github.ParseEvent(d.Event, d.Payload)
	if err != nil {
		row.State, row.Result = store.DeliveryFailed, thread.Clean(err.Error())
		return row, fmt.Errorf("%w: %w", ErrBadPayload, err)
	}
	row.State, row.Result, row.Payload, row.Action = store.DeliveryQueued, "", d.Payload, short(e.Action)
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
