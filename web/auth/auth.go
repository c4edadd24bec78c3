// Package auth says who is asking: sign-in by a one-time link, sessions, and the
// checks that keep other sites from acting through a maintainer's browser.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/store"
)

// SignInPath is the one path that takes a form from somebody who is not signed in.
const SignInPath = "/sign-in"

const (
	sessionCookie = "reprodesk_session"
	linkLife      = 24 * time.Hour
	sessionLife   = 30 * 24 * time.Hour
)

// ErrLinkSpent is returned for a sign-in link that is unknown, used or too old.
var ErrLinkSpent = errors.New("the sign-in link is unknown, used or expired")

// Viewer is whoever made a request.
type Viewer struct {
	// Name is what the timeline calls them. It is empty for a visitor.
	Name string
	// Admin may write, and read private repositories.
	Admin bool
}

type viewerKey struct{}

// From returns the viewer of the request that ctx belongs to.
func From(ctx context.Context) Viewer {
	v, _ := ctx.Value(viewerKey{}).(Viewer)
	return v
}

// Sessions signs people in and out.
type Sessions struct {
	Store *store.Store
	// Open makes everybody an admin. It is for the demo, on loopback.
	Open bool
	// Secure keeps cookies to HTTPS.
	Secure bool
}

// NewLink returns the path of a link that signs one person in, within a day.
func NewLink(ctx context.Context, s *store.Store) (string, error) {
	token := rand.Text()
	if err := s.AddSignInLink(ctx, store.AddSignInLinkParams{Token: digest(token), ExpiresAt: time.Now().Add(linkLife)}); err != nil {
		return "", fmt.Errorf("making a sign-in link: %w", err)
	}
	return SignInPath + "?token=" + token, nil
}

// SignIn spends a link's token on a session under that name.
func (s Sessions) SignIn(c echo.Context, token, name string) error {
	ctx, session := c.Request().Context(), rand.Text()
	err := s.Store.InTx(ctx, func(tx *store.Tx) error {
		used, err := tx.UseSignInLink(ctx, digest(strings.TrimSpace(token)))
		if err != nil {
			return err
		}
		if used == 0 {
			return ErrLinkSpent
		}
		return tx.AddSession(ctx, store.AddSessionParams{Token: digest(session), Name: name, ExpiresAt: time.Now().Add(sessionLife)})
	})
	if err != nil {
		return fmt.Errorf("signing in: %w", err)
	}
	s.setCookie(c, session, int(sessionLife.Seconds()))
	return nil
}

// SignOut ends the request's session.
func (s Sessions) SignOut(c echo.Context) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := s.Store.DeleteSession(c.Request().Context(), digest(cookie.Value)); err != nil {
			return fmt.Errorf("signing out: %w", err)
		}
	}
	s.setCookie(c, "", -1)
	return nil
}

// Identify finds the viewer, and refuses every write by a visitor: a new route
// is guarded without anybody having to think of it.
func (s Sessions) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		viewer, err := s.viewer(r)
		if err != nil {
			return err
		}
		c.SetRequest(r.WithContext(context.WithValue(r.Context(), viewerKey{}, viewer)))
		if r.Method == http.MethodGet || r.Method == http.MethodHead || c.Path() == SignInPath {
			return next(c)
		}
		return Required(next)(c)
	}
}

// Required keeps a page to admins.
func Required(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !From(c.Request().Context()).Admin {
			return echo.NewHTTPError(http.StatusUnauthorized, "This needs sign-in. Open the link that `reprodesk serve` printed, or get a new one with `reprodesk sign-in`.")
		}
		return next(c)
	}
}

func (s Sessions) viewer(r *http.Request) (Viewer, error) {
	if s.Open {
		return Viewer{Name: "maintainer", Admin: true}, nil
	}
	cookies := r.CookiesNamed(sessionCookie)
	if len(cookies) == 0 {
		return Viewer{}, nil
	}
	name, err := s.Store.GetSession(r.Context(), digest(cookies[0].Value))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Viewer{}, fmt.Errorf("looking up the session: %w", err)
	}
	return Viewer{Name: name, Admin: err == nil}, nil
}

func (s Sessions) setCookie(c echo.Context, value string, maxAge int) {
	c.SetCookie(&http.Cookie{Name: sessionCookie, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: s.Secure, SameSite: http.SameSiteLaxMode})
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
