package access

import (
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Viewer is a person who uses the pages, or a program that calls the API. The zero value is a visitor.
type Viewer struct {
	// Name is what the timeline calls them. It is empty for a visitor.
	Name string
	// Admin may do everything. They came by a sign-in link, or have a token with that scope.
	Admin bool
	// Audience decides what they see in lists and sums. Somebody who may read only some of
	// the private repositories counts as everybody, and opens those issues one by one.
	Audience workflow.Audience

	// Token is a program's. It is the zero value for a person.
	Token store.Token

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

// Sees reports whether the viewer may see an issue.
func (v Viewer) Sees(s triage.Subject) bool {
	return v.Audience.Sees(s.Issue.Audience) || v.Maintains(s.Repository) || !s.Issue.Restricted && v.Has(github.Reader, s.Repository.ID)
}

// Maintains reports whether the viewer may act on a repository's issues.
func (v Viewer) Maintains(r store.Repository) bool {
	return v.May(Triage) || v.Has(github.Maintainer, r.ID)
}

// Triages reports whether the viewer may act on any issues.
func (v Viewer) Triages() bool { return v.HasAnywhere(github.Maintainer) }

// SharesViews reports whether the viewer has the saved views, which are the whole
// desk's and may name what is private.
func (v Viewer) SharesViews() bool { return v.Triages() && v.Audience >= workflow.Members }
