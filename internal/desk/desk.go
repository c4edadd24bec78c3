// Package desk is all that the pages and the API may ask of a desk. A Session offers the use cases of the
// packages below to one viewer, and hides what that viewer may not see. Package web never uses the store.
package desk

import (
	"errors"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Desk is one database, with the GitHub that it follows.
type Desk struct {
	Syncer *githubsync.Syncer
	builds backlog.Builds
	store  *store.Store
}

// New returns the desk that a syncer keeps up to date. builds is for the estimates of backlogs.
func New(syncer *githubsync.Syncer, builds backlog.Builds) *Desk {
	return &Desk{syncer, builds, syncer.Store}
}

// Session is the desk as one viewer may use it.
type Session struct {
	*Desk
	access.Viewer
	search.Index
}

// For returns a viewer's session.
func (d *Desk) For(v access.Viewer) Session {
	return Session{d, v, search.For(d.store, v.Audience, v.Name)}
}

// The errors that any use case may return, besides a triage.RefusalError.
var (
	// ErrNotFound is also the answer for what the viewer may not see.
	ErrNotFound = store.ErrNotFound
	ErrRole     = errors.New("your role does not allow this. Roles come from GitHub: " +
		"acting on an issue takes triage access to its repository, and a repository's settings take admin access")
)

// The records that use cases return.
type (
	Bug                = store.Bug
	Check              = store.Check
	Decision           = store.Decision
	Delivery           = store.RecentDeliveriesRow
	Duplicate          = store.DuplicatesOfIssueRow
	Event              = store.Event
	Facet              = store.Facet
	Found              = store.Found
	InvestigationEntry = store.Investigation
	Job                = store.Job
	JobStateError      = store.JobStateError
	Listed             = store.Listed
	Note               = store.Note
	Proposal           = store.Proposal
	ProposalEntry      = store.ProposalsOfBugRow
	Release            = store.Release
	Repository         = store.ListRepositoriesRow
	RevisionEntry      = store.ScenariosOfBugRow
	RunEntry           = store.RunsOfScenarioRow
	Token              = store.Token
	UpstreamIssue      = store.PublicIssuesNamedRow
	View               = store.SavedView
	WorkCounts         = store.CountWorkRow
	WrappedVersion     = store.WrappedVersionsRow
)
