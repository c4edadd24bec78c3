package auth

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/github"
)

// Required keeps a page to those who have the role for it. Identify does so for every write.
func (s Sessions) Required(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		viewer := From(c.Request().Context())
		if viewer.Name == "" {
			return echo.NewHTTPError(http.StatusUnauthorized, "This needs sign-in. Use the button on this page, or a link from `reprodesk sign-in`.")
		}
		if viewer.Admin {
			return next(c)
		}
		switch allowed, err := s.mayUse(c, viewer); {
		case err != nil:
			return err
		case !allowed:
			return desk.ErrRole
		}
		return next(c)
	}
}

// mayUse says what a route takes. One that is not named here takes the desk's admin.
func (s Sessions) mayUse(c echo.Context, v access.Viewer) (bool, error) {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64) // No row has the id 0.
	switch path := c.Path(); {
	case path == "/sign-out":
		return true, nil
	case strings.HasPrefix(path, "/issues/:id"):
		subject, err := s.Desk.For(v).Open(c.Request().Context(), id)
		return v.Maintains(subject.Repository), err
	case strings.HasPrefix(path, "/repositories/:id"):
		return v.Has(github.Admin, id), nil
	case strings.HasPrefix(path, "/providers/"), strings.HasPrefix(path, "/investigations/"): // These handlers check whose source it is.
		return v.Triages(), nil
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
	case "/triage", "/decisions/:decision/undo", "/activity": // These handlers check the role for each issue.
		return v.Triages()
	case "/views", "/views/delete":
		return v.SharesViews()
	}
	return v.Admin
}
