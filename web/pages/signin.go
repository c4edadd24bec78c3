package pages

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/auth"
)

const maxName = 60

// showSignIn spends nothing: chat programs and mail scanners open links too.
func (p *Pages) showSignIn(c echo.Context) error {
	if viewer := auth.From(c.Request().Context()); viewer.Admin || viewer.Name != "" && c.QueryParam("token") == "" {
		return c.Redirect(http.StatusSeeOther, "/")
	}
	return p.render(c, frame{Title: "Sign in"}, signInPage(p.Sessions.GitHub != nil, c.QueryParam("token"), ""))
}

func (p *Pages) signIn(c echo.Context) error {
	token, name := c.FormValue("token"), strings.Join(strings.Fields(thread.Clean(c.FormValue("name"))), " ")
	if utf8.RuneCountInString(name) > maxName {
		return p.render(c, frame{Title: "Sign in", Status: http.StatusUnprocessableEntity}, signInPage(p.Sessions.GitHub != nil, token, "The name is longer than "+counted(maxName, "character")+"."))
	}
	err := p.Sessions.SignIn(c, token, cmp.Or(name, "admin"))
	if errors.Is(err, auth.ErrLinkSpent) {
		return p.render(c, frame{Title: "Sign in", Status: http.StatusForbidden}, signInPage(p.Sessions.GitHub != nil, "", "This link has been used, or is more than a day old."))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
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
	return p.render(c, frame{Title: "Sign in", Status: http.StatusForbidden}, signInPage(true, "", refusal))
}

func (p *Pages) signOut(c echo.Context) error {
	if err := p.Sessions.SignOut(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}
