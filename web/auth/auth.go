// Package auth says who is asking: sign-in by a one-time link or through GitHub, roles,
// and the checks that keep other sites from acting through a maintainer's browser.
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
	// GitHub is nil where only links sign people in.
	GitHub *GitHub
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
	s.setCookie(c, sessionCookie, session, int(sessionLife.Seconds()))
	return nil
}

// SignOut ends the request's session.
func (s Sessions) SignOut(c echo.Context) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := s.Store.DeleteSession(c.Request().Context(), digest(cookie.Value)); err != nil {
			return fmt.Errorf("signing out: %w", err)
		}
	}
	s.setCookie(c, sessionCookie, "", -1)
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
		c.Set(storeKey, s.Store)
		c.SetRequest(r.WithContext(context.WithValue(r.Context(), viewerKey{}, viewer)))
		if r.Method == http.MethodGet || r.Method == http.MethodHead || c.Path() == SignInPath {
			return next(c)
		}
		return Required(next)(c)
	}
}

func (s Sessions) viewer(r *http.Request) (Viewer, error) {
	if s.Open {
		return Viewer{Name: "maintainer", Admin: true, Private: true}, nil
	}
	cookies := r.CookiesNamed(sessionCookie)
	if len(cookies) == 0 {
		return Viewer{}, nil
	}
	switch session, err := s.Store.GetSession(r.Context(), digest(cookies[0].Value)); {
	case errors.Is(err, store.ErrNotFound):
		return Viewer{}, nil
	case err != nil:
		return Viewer{}, fmt.Errorf("looking up the session: %w", err)
	case session.GithubID != nil:
		return s.viewerFromGitHub(r.Context(), *session.GithubID, session.Name)
	default:
		return Viewer{Name: session.Name, Admin: true, Private: true}, nil
	}
}

func (s Sessions) setCookie(c echo.Context, name, value string, maxAge int) {
	c.SetCookie(&http.Cookie{Name: name, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: s.Secure, SameSite: http.SameSiteLaxMode})
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
