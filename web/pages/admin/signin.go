package admin

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// showSignIn does not spend the link, because chat programs and mail scanners open links too.
func showSignIn(c *ui.Request) error {
	if c.Desk.Admin || c.Desk.Name != "" && c.QueryParam("token") == "" {
		return c.SeeOther("/", nil)
	}
	if page := c.QueryParam("back"); page != "" {
		c.Sessions.Remember(c.Context, page)
	}
	return renderSignIn(c, c.QueryParam("token"), "")
}

func signIn(c *ui.Request) error {
	token, refusal := c.FormValue("token"), ""
	err := c.Sessions.SignIn(c.Context, token, c.FormValue("name"))
	if errors.Is(err, access.ErrLinkSpent) {
		c.Status, token, refusal = http.StatusForbidden, "", "This link has been used, or is more than a day old."
	} else if !c.Refused(err, &refusal) {
		return c.SeeOther(c.Sessions.Back(c.Context), err)
	}
	return renderSignIn(c, token, refusal)
}

func renderSignIn(c *ui.Request, token, refusal string) error {
	return c.Show(ui.Frame{Title: "Sign in"}, signInPage(c.Sessions.OAuth != nil, token, refusal))
}

func beginGitHubSignIn(c *ui.Request) error {
	if c.Sessions.OAuth == nil {
		return echo.ErrNotFound
	}
	return c.Redirect(http.StatusFound, c.Sessions.Begin(c.Context))
}

func finishGitHubSignIn(c *ui.Request) error {
	if c.Sessions.OAuth == nil {
		return echo.ErrNotFound
	}
	err := c.Sessions.Finish(c.Context)
	if err == nil {
		return c.SeeOther(c.Sessions.Back(c.Context), nil)
	}
	if c.Status = http.StatusForbidden; errors.Is(err, auth.ErrAttempt) {
		return renderSignIn(c, "", prose.Sentence(err.Error()))
	}
	slog.Warn("a sign-in through GitHub failed", "answer", c.QueryParam("error"), "error", err)
	return renderSignIn(c, "", "GitHub did not sign you in. Try again; the server's log has the cause.")
}
