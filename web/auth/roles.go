package auth

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/github"
)

// ErrRole refuses somebody who is signed in.
var ErrRole = echo.NewHTTPError(http.StatusForbidden, "Your role does not allow this. Roles come from GitHub: acting on an issue takes triage access to its repository, and a repository's settings take admin access.")

// Required keeps a page to those who have the role for it. Identify does so for every write.
func (s Sessions) Required(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		viewer := From(c.Request().Context())
		if viewer.Name == "" {
			return echo.NewHTTPError(http.StatusUnauthorized, "This needs sign-in. Use the button on this page, or the link that `reprodesk serve` or `reprodesk sign-in` printed.")
		}
		if viewer.Admin {
			return next(c)
		}
		switch allowed, err := s.mayUse(c, viewer); {
		case err != nil:
			return err
		case !allowed:
			return ErrRole
		}
		return next(c)
	}
}

// mayUse says what a route takes. One that is not named here takes the desk's admin.
func (s Sessions) mayUse(c echo.Context, v access.Viewer) (bool, error) {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64) // no row has the id 0
	switch path := c.Path(); {
	case path == "/sign-out":
		return true, nil
	case strings.HasPrefix(path, "/issues/:id"):
		subject, err := v.Open(c.Request().Context(), s.Store, id)
		return v.Maintains(subject.Repository), err
	case strings.HasPrefix(path, "/repositories/:id"):
		return v.Has(github.Admin, id), nil
	case path == "/repositories":
		return c.Request().Method == http.MethodGet && Opens(v, path), nil
	}
	return Opens(v, c.Path()), nil
}

// Opens reports whether the viewer may use a guarded route that is about no one issue or repository.
func Opens(v access.Viewer, path string) bool {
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
