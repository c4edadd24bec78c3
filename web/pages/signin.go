package pages

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/auth"
)

// showSignIn spends nothing: chat programs and mail scanners open links too.
func (p *Pages) showSignIn(c echo.Context) error {
	if viewer := auth.From(c.Request().Context()); viewer.Admin || viewer.Name != "" && c.QueryParam("token") == "" {
		return c.Redirect(http.StatusSeeOther, "/")
	}
	return p.renderSignIn(c, http.StatusOK, c.QueryParam("token"), "")
}

func (p *Pages) signIn(c echo.Context) error {
	token := c.FormValue("token")
	err := p.Sessions.SignIn(c, token, c.FormValue("name"))
	switch refusal, refused := errors.AsType[triage.RefusalError](err); {
	case refused:
		return p.renderSignIn(c, http.StatusUnprocessableEntity, token, string(refusal))
	case errors.Is(err, access.ErrLinkSpent):
		return p.renderSignIn(c, http.StatusForbidden, "", "This link has been used, or is more than a day old.")
	case err != nil:
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}

func (p *Pages) renderSignIn(c echo.Context, status int, token, refusal string) error {
	return p.render(c, frame{Title: "Sign in", Status: status}, signInPage(p.Sessions.GitHub != nil, token, refusal))
}

func (p *Pages) beginGitHubSignIn(c echo.Context) error {
	if p.Sessions.GitHub == nil {
		return echo.ErrNotFound
	}
	return c.Redirect(http.StatusFound, p.Sessions.Begin(c))
}

func (p *Pages) finishGitHubSignIn(c echo.Context) error {
	if p.Sessions.GitHub == nil {
		return echo.ErrNotFound
	}
	refusal := "GitHub did not sign you in. Try again; the server's log has the cause."
	switch err := p.Sessions.Finish(c); {
	case err == nil:
		return c.Redirect(http.StatusSeeOther, "/")
	case errors.Is(err, auth.ErrAttempt):
		refusal = asSentence(err)
	default:
		slog.Warn("a sign-in through GitHub failed", "answer", c.QueryParam("error"), "error", err)
	}
	return p.renderSignIn(c, http.StatusForbidden, "", refusal)
}

func (p *Pages) signOut(c echo.Context) error {
	if err := p.Sessions.SignOut(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}
