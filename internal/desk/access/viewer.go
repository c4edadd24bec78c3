package access

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Viewer is a person who uses the pages. The zero value is a visitor.
type Viewer struct {
	// Name is what the timeline calls them. It is empty for a visitor.
	Name string
	// Admin is the desk's own, who came by a link, and may do everything.
	Admin bool
	// Audience decides what they see in lists and sums. Somebody who may read only some of
	// the private repositories counts as everybody, and opens those issues one by one.
	Audience workflow.Audience

	roles map[int64]github.Role
}

// AdminNamed returns an admin of the desk.
func AdminNamed(name string) Viewer {
	return Viewer{Name: name, Admin: true, Audience: workflow.Admins}
}

// Has reports whether the viewer has at least a role in a repository.
func (v Viewer) Has(role github.Role, repositoryID int64) bool {
	return v.Admin || v.roles[repositoryID] >= role
}

// HasAnywhere reports whether the viewer has at least a role in some repository.
func (v Viewer) HasAnywhere(role github.Role) bool {
	for _, own := range v.roles {
		if own >= role {
			return true
		}
	}
	return v.Admin
}

func (v Viewer) sees(issue store.Issue, r store.Repository) bool {
	if issue.Restricted {
		return v.Maintains(r)
	}
	return v.Audience.Sees(issue.Audience) || v.Has(github.Reader, r.ID)
}

// Maintains reports whether the viewer may act on a repository's issues.
func (v Viewer) Maintains(r store.Repository) bool { return v.Has(github.Maintainer, r.ID) }

// Triages reports whether the viewer may act on any issues.
func (v Viewer) Triages() bool { return v.HasAnywhere(github.Maintainer) }

// SharesViews reports whether the viewer has the saved views, which are the whole
// desk's and may name what is private.
func (v Viewer) SharesViews() bool { return v.Triages() && v.Audience >= workflow.Members }

// Open returns an issue, or store.ErrNotFound if the viewer may not see it.
func (v Viewer) Open(ctx context.Context, s *store.Store, issueID int64) (triage.Subject, error) {
	subject, err := triage.Open(ctx, s, issueID, workflow.Admins)
	if err == nil && !v.sees(subject.Issue, subject.Repository) {
		return triage.Subject{}, store.ErrNotFound
	}
	return subject, err
}
