package workflow

// InvestigationKind says what a long job on a provider's builds is for.
type InvestigationKind string

// The kinds of investigation.
const (
	// Probe tries every argument of one resource type, on one or two versions.
	Probe InvestigationKind = "probe"
	// ReleaseCheck asks for a probe of each resource type whose code a release or a branch has changed.
	ReleaseCheck InvestigationKind = "release_check"
	// Blame finds the commit that introduced or fixed a bug.
	Blame InvestigationKind = "blame"
	// PullRequest compares a pull request's head with its base.
	PullRequest InvestigationKind = "pull_request"
	// DefaultBranch runs the bugs whose fix is merged and not released.
	DefaultBranch InvestigationKind = "default_branch"
)

// InvestigationState says how far an investigation has come.
type InvestigationState string

// The states of an investigation.
const (
	// InvestigationHeld is that of a fork's pull request, whose code is compiled only once a maintainer asks.
	InvestigationHeld    InvestigationState = "held"
	InvestigationQueued  InvestigationState = "queued"
	InvestigationRunning InvestigationState = "running"
	InvestigationDone    InvestigationState = "done"
	InvestigationFailed  InvestigationState = "failed"
	// InvestigationOutdated is that of a pull request that has changed since.
	InvestigationOutdated InvestigationState = "outdated"
)

// Busy reports whether a result is on its way.
func (s InvestigationState) Busy() bool { return s == InvestigationQueued || s == InvestigationRunning }
