// Package ui holds what all pages share: the request, the frame around a page, small components, and how states look.
// Every page reads, and every form works, with scripts off. `go tool templ generate -path web` makes the *_templ.go files.
package ui

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/auth"
)

// Site is what all pages share.
type Site struct {
	Sessions auth.Sessions
	// Missing returns what this host lacks to run scenarios, each with its cure. It may be nil.
	Missing func() []string
	// HasWebhook says whether the webhook takes deliveries.
	HasWebhook bool
}

// Request is one request for a page, with the desk as its viewer may use it.
type Request struct {
	echo.Context
	*Site
	Ctx  context.Context
	Desk desk.Session
	// Status is the status that Show answers with.
	Status int
}

func (s *Site) request(c echo.Context) *Request {
	ctx := c.Request().Context()
	return &Request{c, s, ctx, s.Sessions.Desk.For(auth.From(ctx)), http.StatusOK}
}

// Handler answers a request for a page.
type Handler func(*Request) error

// Router adds pages to a site. The group's guards keep every POST to those who have the role for it.
type Router struct {
	Site  *Site
	Group *echo.Group
}

// Public adds a page that needs no role.
func (r Router) Public(path string, h Handler) { r.Group.GET(path, r.adapt(h)) }

// Guarded adds a page that needs the role that package auth names for its path.
func (r Router) Guarded(path string, h Handler) {
	r.Group.GET(path, r.adapt(h), r.Site.Sessions.Required)
}

// Post adds the target of a form.
func (r Router) Post(path string, h Handler) { r.Group.POST(path, r.adapt(h)) }

func (r Router) adapt(h Handler) echo.HandlerFunc {
	return func(c echo.Context) error { return h(r.Site.request(c)) }
}

// Frame is what stands around a page.
type Frame struct {
	Title string
	// Nav is the link in the side bar that leads here.
	Nav string
	// Crumbs lead to the page. The last has no link.
	Crumbs []Link
	// Actions stand at the right of the top bar. It may be nil.
	Actions templ.Component
}

// Link is one step of a page's path.
type Link struct{ Text, URL string }

// Show writes a whole page.
func (c *Request) Show(f Frame, body templ.Component) error {
	side, err := c.side(f.Nav)
	if err != nil {
		return err
	}
	side.Decided, side.Here = c.Desk.OwnDecision(c.Ctx, ID(c.QueryParam("decided"))), c.Request().URL.RequestURI()
	if c.Request().Method != http.MethodGet {
		side.Here = "/"
	}
	if f.Crumbs == nil {
		f.Crumbs = []Link{{Text: f.Title}}
	}
	return c.ShowPart(layout(f, side, body))
}

// ShowPart writes a part of a page. It renders first, so that a failure does not leave half a page.
func (c *Request) ShowPart(component templ.Component) error {
	var page bytes.Buffer
	if err := component.Render(c.Ctx, &page); err != nil {
		return fmt.Errorf("rendering the page: %w", err)
	}
	return c.HTMLBlob(c.Status, page.Bytes())
}

// SeeOther ends a form: it returns the error if there is one, and otherwise leads to a page.
func (c *Request) SeeOther(url string, err error) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, url)
}

// Refused reports whether an error is one that the viewer can put right in the form. If so, it sets the page's
// status and the message to show.
func (c *Request) Refused(err error, message *string) bool {
	status, words := api.Refusal(err)
	if status != 0 {
		c.Status, *message = status, words
	}
	return status != 0
}

// WantsJSON reports whether a program, and not a person, asks for the page.
func (c *Request) WantsJSON() bool {
	return c.QueryParam("format") == "json" || strings.HasPrefix(c.Request().Header.Get("Accept"), "application/json")
}

// Field returns a value of the form or the query, cleaned and trimmed.
func (c *Request) Field(name string) string {
	return strings.TrimSpace(thread.Clean(c.FormValue(name)))
}

// AsOf returns when the form's page was made, or the zero time.
func (c *Request) AsOf() time.Time {
	if micros := ID(c.FormValue("as_of")); micros > 0 {
		return time.UnixMicro(micros)
	}
	return time.Time{}
}

// Number reads a revision or a step. Text that is not a number gives 0, which no revision or step has.
func Number(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}

// ID reads an id. Text that is not a number gives 0, which no row has.
func ID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

// ShowError is the one place where an error becomes a response.
func (s *Site) ShowError(err error, context echo.Context) {
	c := s.request(context)
	if c.Response().Committed || c.Ctx.Err() != nil {
		return
	}
	if c.WantsJSON() || strings.HasPrefix(c.Request().URL.Path, api.Prefix+"/") {
		api.WriteProblem(context, err)
		return
	}
	var message string
	c.Status, message = api.Explain(c.Path(), err)
	title := cmp.Or(errorTitles[c.Status], http.StatusText(c.Status))
	page := errorPage(title, message)
	if form := c.Request().PostForm; c.Status == http.StatusUnprocessableEntity || c.Status == http.StatusConflict {
		if canRetry(form) && c.Request().MultipartForm == nil {
			page = retryPage(title, message, c.Request().URL.Path, form)
		}
	}
	// The script shows the words beside the form. The frame needs the database, and so may fail too.
	if c.Request().Header.Get("X-In-Place") != "" || c.Show(Frame{Title: title}, page) != nil {
		_ = c.String(c.Status, message+"\n")
	}
}

// typedFields are those that a person types into a small form, with their labels.
var typedFields = map[string]string{
	"assertion": "Assertion", "of": "A duplicate of", "assignee": "Assign to", "note": "Why", "text": "Note", "name": "Name",
	"version": "Version", "versions": "Versions", "resource": "Resource type", "ref": "Release or branch", "number": "Pull request",
	"good": "Good", "bad": "Bad",
}

// canRetry reports whether sending a refused form again could help: it has typed text, or was refused for its age.
func canRetry(form url.Values) bool {
	return form.Has("as_of") || slices.ContainsFunc(slices.Collect(maps.Keys(typedFields)), func(name string) bool {
		return form.Get(name) != ""
	})
}

var errorTitles = map[int]string{
	http.StatusUnprocessableEntity: "Nothing was changed",
	http.StatusConflict:            "Nothing was changed", http.StatusUnauthorized: "Sign in first",
}
