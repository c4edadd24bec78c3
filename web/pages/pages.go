// Package pages holds the dashboard: a handler beside its template for each page,
// and a small file for each action. Every page reads, and every form works, with
// scripts off. `go tool templ generate -path web` makes the *_templ.go files.
package pages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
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

// download sends a file. A browser shows none of it as a page.
func download(c echo.Context, name, contentType string, content []byte) error {
	c.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return c.Blob(http.StatusOK, contentType, content)
}

func wantsJSON(c echo.Context) bool {
	return c.QueryParam("format") == "json" || strings.HasPrefix(c.Request().Header.Get("Accept"), "application/json")
}

// ShowError is the one place where an error becomes a response. Only a refusal's
// own words reach the page; any other cause goes to the log.
func (p *Pages) ShowError(err error, c echo.Context) {
	if c.Response().Committed || errors.Is(err, context.Canceled) {
		return
	}
	status, message := http.StatusInternalServerError, "Reprodesk could not answer. Try again; the server's log has the cause."
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		status, message = known.Code, fmt.Sprint(known.Message)
	} else if refusal, ok := errors.AsType[triage.RefusalError](err); ok {
		status, message = http.StatusUnprocessableEntity, string(refusal)
	} else if conflict, ok := errors.AsType[triage.ConflictError](err); ok {
		status, message = http.StatusConflict, conflict.Error()
	} else if errors.Is(err, store.ErrNotFound) {
		status, message = http.StatusNotFound, http.StatusText(http.StatusNotFound)
	} else {
		slog.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if message == http.StatusText(http.StatusNotFound) {
		message = "There is nothing at this address, or it needs sign-in."
	}
	if wantsJSON(c) {
		_ = c.JSON(status, map[string]string{"error": message})
	} else if p.render(c, frame{Title: errorTitle(status), Status: status}, errorPage(errorTitle(status), message)) != nil {
		_ = c.String(status, message+"\n") // the frame needs the database too
	}
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnprocessableEntity, http.StatusConflict:
		return "Nothing was changed"
	case http.StatusUnauthorized:
		return "Sign in first"
	}
	return http.StatusText(status)
}
