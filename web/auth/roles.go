package auth

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Viewer is whoever made a request.
type Viewer struct {
	// Name is what the timeline calls them. It is empty for a visitor.
	Name string
	// Admin is the desk's own, who came by a link, and may do everything.
	Admin bool
	// Private may read every private repository, and so sees them in lists and sums.
	// Somebody who may read only some of them gets those issue by issue.
	Private bool

	roles map[int64]github.Role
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

// Reads reports whether the viewer may see a repository's issues.
func (v Viewer) Reads(r store.Repository) bool { return !r.Private || v.Has(github.Reader, r.ID) }

// Maintains reports whether the viewer may act on a repository's issues.
func (v Viewer) Maintains(r store.Repository) bool { return v.Has(github.Maintainer, r.ID) }

// Triages reports whether the viewer may act on any issues.
func (v Viewer) Triages() bool { return v.HasAnywhere(github.Maintainer) }

// SharesViews reports whether the viewer has the saved views, which are the whole
// desk's and may name what is private.
func (v Viewer) SharesViews() bool { return v.Triages() && v.Private }

// ErrRole refuses somebody who is signed in.
var ErrRole = echo.NewHTTPError(http.StatusForbidden, "Your role does not allow this. Roles come from GitHub: acting on an issue takes triage access to its repository, and a repository's settings take admin access.")

// Required keeps a page to those who have the role for it. Identify does so for every write.
func Required(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		viewer := From(c.Request().Context())
		if viewer.Name == "" {
			return echo.NewHTTPError(http.StatusUnauthorized, "This needs sign-in. Use the button on this page, or the link that `reprodesk serve` or `reprodesk sign-in` printed.")
		}
		if viewer.Admin {
			return next(c)
		}
		switch allowed, err := viewer.mayUse(c); {
		case err != nil:
			return err
		case !allowed:
			return ErrRole
		}
		return next(c)
	}
}

// storeKey is where Identify leaves the store for Required.
const storeKey = "auth.store"

// mayUse says what a route takes. One that is not named here takes the desk's admin.
func (v Viewer) mayUse(c echo.Context) (bool, error) {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64) // no row has the id 0
	switch path := c.Path(); {
	case path == "/sign-out":
		return true, nil
	case strings.HasPrefix(path, "/issues/:id"):
		s, ok := c.Get(storeKey).(*store.Store)
		if !ok {
			return false, errors.New("a guarded route is not behind Identify")
		}
		var repository store.Repository
		issue, err := s.GetIssue(c.Request().Context(), id)
		if err == nil {
			repository, err = s.RepositoryOf(c.Request().Context(), issue)
		}
		if err == nil && !v.Reads(repository) {
			err = store.ErrNotFound
		}
		return v.Maintains(repository), err
	case strings.HasPrefix(path, "/repositories/:id"):
		return v.Has(github.Admin, id), nil
	case path == "/repositories":
		return c.Request().Method == http.MethodGet && v.Opens(path), nil
	}
	return v.Opens(c.Path()), nil
}

// Opens reports whether the viewer may use a guarded route that is about no one issue or repository.
func (v Viewer) Opens(path string) bool {
	switch path {
	case "/repositories":
		return v.HasAnywhere(github.Admin)
	case "/triage", "/decisions/:decision/undo", "/activity": // these check each issue
		return v.Triages()
	case "/views", "/views/delete":
		return v.SharesViews()
	}
	return v.Admin
}
