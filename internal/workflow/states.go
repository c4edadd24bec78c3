// Package workflow names the states that bugs, jobs and deliveries go through on a desk.
// The database schema mirrors each set with a check.
package workflow

// Work says what the workers are doing about a bug.
type Work string

// The states of work.
const (
	Idle    Work = "idle"
	Queued  Work = "queued"
	Running Work = "running"
	// Failed is a failure of our own machinery, after its retries. It is no verdict.
	Failed Work = "failed"
)

// Busy reports whether a result is on its way.
func (w Work) Busy() bool { return w == Queued || w == Running }

// Queue is the one thing that a bug needs next.
type Queue string

// The queues.
const (
	QueueNew            Queue = "new"
	QueueRegressed      Queue = "regressed"
	QueueStillFailing   Queue = "still_failing"
	QueueReproduced     Queue = "reproduced"
	QueueReadyToClose   Queue = "ready_to_close"
	QueueNeedsInfo      Queue = "needs_info"
	QueueNeedsAssertion Queue = "needs_assertion"
	QueueInconclusive   Queue = "inconclusive"
	QueueNotReproduced  Queue = "not_reproduced"
	QueueNotABug        Queue = "not_a_bug"
	QueueRuled          Queue = "ruled"
	QueueClosed         Queue = "closed"
)

// Queues lists every queue.
func Queues() []Queue {
	return []Queue{
		QueueNew, QueueRegressed, QueueStillFailing, QueueReproduced, QueueReadyToClose, QueueNeedsInfo,
		QueueNeedsAssertion, QueueInconclusive, QueueNotReproduced, QueueNotABug, QueueRuled, QueueClosed,
	}
}

// Ruling is a maintainer's word that a bug needs no fix here. Empty is none.
type Ruling string

// The rulings.
const (
	ByDesign  Ruling = "by_design"
	UserError Ruling = "user_error"
	Upstream  Ruling = "upstream"
	WontFix   Ruling = "wont_fix"
	// Duplicate goes with Bug.DuplicateOf, unless that issue has been deleted.
	Duplicate Ruling = "duplicate"
)

// Rulings lists the rulings that need no other issue.
func Rulings() []Ruling { return []Ruling{ByDesign, UserError, Upstream, WontFix} }

// EventKind says what an entry in a bug's timeline is about.
type EventKind string

// The kinds of event.
const (
	EventOutcome  EventKind = "outcome"
	EventVerdict  EventKind = "verdict"
	EventStatus   EventKind = "status"
	EventScenario EventKind = "scenario"
	EventRuling   EventKind = "ruling"
	EventDiscard  EventKind = "discard"
	EventRelease  EventKind = "release"
	EventTriage   EventKind = "triage"
)

// DeliveryState says what became of a webhook delivery.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryQueued  DeliveryState = "queued"
	DeliveryApplied DeliveryState = "applied"
	DeliveryIgnored DeliveryState = "ignored"
	DeliveryFailed  DeliveryState = "failed"
)

// ProposalState says what became of a proposal.
type ProposalState string

// The states of a proposal.
const (
	ProposalPending ProposalState = "pending"
	ProposalAdopted ProposalState = "adopted"
	// ProposalHeld shows its symptom, and needs a maintainer to say that it is this bug.
	ProposalHeld     ProposalState = "held"
	ProposalRejected ProposalState = "rejected"
	// ProposalFailed is a failure of our own machinery, after its retries.
	ProposalFailed ProposalState = "failed"
)

// ProposalStates lists every state.
func ProposalStates() []ProposalState {
	return []ProposalState{ProposalPending, ProposalAdopted, ProposalHeld, ProposalRejected, ProposalFailed}
}

// Priority orders the sandbox's jobs. The zero value is ForPerson.
type Priority int

// The priorities, most urgent first.
const (
	ForPerson Priority = iota + 1
	ForNewReport
	ForRelease
	ForBacklog
)
