package pages

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/auth"
)

func (p *Pages) run(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error {
		return h.Run(c.Request().Context(), strings.TrimSpace(c.FormValue("version")))
	})
}

func (p *Pages) cancel(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.Cancel(c.Request().Context()) })
}

func (p *Pages) redo(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.Redo(c.Request().Context(), c.FormValue("version")) })
}

func (p *Pages) assert(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.Assert(c.Request().Context(), c.FormValue("assertion")) })
}

func (p *Pages) revert(c echo.Context) error {
	return p.act(c, func(h triage.Actor) error { return h.Revert(c.Request().Context(), number(c.FormValue("revision"))) })
}

// act runs a maintainer's action on the issue in the path, and leads back to its page.
func (p *Pages) act(c echo.Context, do func(triage.Actor) error) error {
	subject, err := p.subject(c)
	if err == nil {
		err = do(p.hand(c, subject))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, issueURL(subject.Issue.ID))
}

func (p *Pages) hand(c echo.Context, subject triage.Subject) triage.Actor {
	return triage.Actor{Store: p.Store, BugID: subject.Bug.ID, Name: auth.From(c.Request().Context()).Name}
}
