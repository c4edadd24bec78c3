package pages

import (
	"cmp"
	"errors"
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
	if auth.From(c.Request().Context()).Admin {
		return c.Redirect(http.StatusSeeOther, "/")
	}
	return p.render(c, frame{Title: "Sign in"}, signInPage(c.QueryParam("token"), ""))
}

func (p *Pages) signIn(c echo.Context) error {
	token, name := c.FormValue("token"), strings.Join(strings.Fields(thread.Clean(c.FormValue("name"))), " ")
	if utf8.RuneCountInString(name) > maxName {
		return p.render(c, frame{Title: "Sign in", Status: http.StatusUnprocessableEntity}, signInPage(token, "The name is longer than "+counted(maxName, "character")+"."))
	}
	err := p.Sessions.SignIn(c, token, cmp.Or(name, "admin"))
	if errors.Is(err, auth.ErrLinkSpent) {
		return p.render(c, frame{Title: "Sign in", Status: http.StatusForbidden}, signInPage("", "This link has been used, or is more than a day old."))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}

func (p *Pages) signOut(c echo.Context) error {
	if err := p.Sessions.SignOut(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}
