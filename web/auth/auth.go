// Package auth says who is asking: the cookies of a session, the role that each route
// takes, and the checks that keep other sites from acting through a maintainer's browser.
package auth

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/github"
)

// SignInPath is the one path that takes a form from somebody who is not signed in.
const SignInPath = "/sign-in"

const sessionCookie = "reprodesk_session"

type viewerKey struct{}

// From returns the viewer of the request that ctx belongs to.
func From(ctx context.Context) access.Viewer {
	v, _ := ctx.Value(viewerKey{}).(access.Viewer)
	return v
}

// Sessions signs people in and out.
type Sessions struct {
	Desk *desk.Desk
	// Open makes everybody an admin. It is for the demo, on loopback.
	Open bool
	// RequireSignIn shows a visitor nothing but the way to sign in.
	RequireSignIn bool
	// Secure keeps cookies to HTTPS.
	Secure bool
	// OAuth signs people in with their accounts on GitHub. It is nil where only links sign people in.
	OAuth *github.OAuth
}

// NewLink returns the path of a link that signs one admin in, within a day.
func NewLink(ctx context.Context, accounts access.Accounts) (string, error) {
	link, err := accounts.NewLink(ctx)
	return SignInPath + "?token=" + link, err
}

// SignIn spends a link's token on a session under that name.
func (s Sessions) SignIn(c echo.Context, token, name string) error {
	session, err := s.Desk.Accounts().SignInByLink(c.Request().Context(), token, name, CSRFToken(c.Request().Context()))
	if err == nil {
		s.setCookie(c, sessionCookie, session, access.SessionLife)
	}
	return err
}

const backCookie = "reprodesk_back"

// Remember keeps the page to return to after signing in.
func (s Sessions) Remember(c echo.Context, page string) {
	s.setCookie(c, backCookie, url.QueryEscape(page), time.Hour)
}

// Back returns the page that was remembered, if it is one of this desk's, and else the first page.
func (s Sessions) Back(c echo.Context) string {
	cookie, err := c.Cookie(backCookie)
	if err != nil {
		return "/"
	}
	s.setCookie(c, backCookie, "", expired)
	page, _ := url.QueryUnescape(cookie.Value)
	to, err := url.Parse(page)
	if err != nil || strings.HasPrefix(to.Path, SignInPath) {
		return "/"
	}
	return (&url.URL{Path: path.Join("/", to.Path), RawQuery: to.RawQuery}).String()
}

// SignOut ends the request's session.
func (s Sessions) SignOut(c echo.Context) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := s.Desk.Accounts().SignOut(c.Request().Context(), cookie.Value); err != nil {
			return err
		}
	}
	s.setCookie(c, sessionCookie, "", expired)
	return nil
}

// Identify finds the viewer, and refuses every write that their role does not allow: a new route
// is guarded without anybody having to think of it.
func (s Sessions) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		viewer, err := s.viewer(r)
		if err != nil {
			return err
		}
		c.SetRequest(r.WithContext(context.WithValue(r.Context(), viewerKey{}, viewer)))
		mayRead := viewer.Name != "" || !s.RequireSignIn
		if r.Method == http.MethodGet && mayRead || strings.HasPrefix(c.Path(), SignInPath) {
			return next(c)
		}
		return s.Required(next)(c)
	}
}

func (s Sessions) viewer(r *http.Request) (access.Viewer, error) {
	cookies := r.CookiesNamed(sessionCookie)
	switch {
	case s.Open:
		return access.AdminNamed("maintainer"), nil
	case len(cookies) == 0:
		return access.Viewer{}, nil
	case s.OAuth == nil:
		return s.Desk.Accounts().ViewerOf(r.Context(), nil, cookies[0].Value)
	}
	return s.Desk.Accounts().ViewerOf(r.Context(), s.Desk.Syncer, cookies[0].Value)
}

// expired is the life of a cookie that the browser is to drop.
const expired = -time.Second

// setCookie with no life sets one that lasts until the browser is closed.
func (s Sessions) setCookie(c echo.Context, name, value string, life time.Duration) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, Secure: s.Secure, SameSite: http.SameSiteLaxMode,
	})
}
