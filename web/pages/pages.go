// Package pages holds the dashboard: a handler beside its template for each page,
// and a small file for each action. Every page reads, and every form works, with
// scripts off. `go tool templ generate -path web` makes the *_templ.go files.
package pages

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/auth"
)

// Pages is what the handlers share.
type Pages struct {
	Store    *store.Store
	Sessions auth.Sessions
	// Missing returns what this host lacks to run scenarios, each with its cure.
	// It may be nil.
	Missing func() []string
	// Fetch gets the thread at an issue's URL. It is nil where nothing may be fetched.
	Fetch  func(ctx context.Context, url string) (thread.Thread, error)
	GitHub GitHub
}

// frame is what stands around a page.
type frame struct {
	Title string
	// Nav is the link in the side bar that leads here.
	Nav string
	// Crumbs lead to the page. The last has no link.
	Crumbs []link
	// Actions stand at the right of the top bar. It may be nil.
	Actions templ.Component
	// Status is the response's. Zero is 200.
	Status int
}

type link struct{ Text, URL string }

// render writes a whole page.
func (p *Pages) render(c echo.Context, f frame, body templ.Component) error {
	ctx := c.Request().Context()
	side, err := p.side(ctx, f.Nav)
	if err != nil {
		return err
	}
	side.Decided, side.Here = p.lastDecision(c), c.Request().URL.RequestURI()
	if f.Crumbs == nil {
		f.Crumbs = []link{{Text: f.Title}}
	}
	return write(c, cmp.Or(f.Status, http.StatusOK), layout(f, side, body))
}

// write renders first, so that a failure is not half a page.
func write(c echo.Context, status int, component templ.Component) error {
	var page bytes.Buffer
	if err := component.Render(c.Request().Context(), &page); err != nil {
		return fmt.Errorf("rendering the page: %w", err)
	}
	return c.HTMLBlob(status, page.Bytes())
}

func wantsJSON(c echo.Context) bool {
	return c.QueryParam("format") == "json" || strings.HasPrefix(c.Request().Header.Get("Accept"), "application/json")
}
