package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"github.com/reprodesk/reprodesk/internal/desk/access"
)

// The paths of the sign-in through GitHub. The second is the app's callback.
const (
	GitHubPath   = SignInPath + "/github"
	CallbackPath = GitHubPath + "/callback"
)

const (
	attemptCookie = "reprodesk_oauth"
	attemptLife   = 10 * time.Minute
	redeemTimeout = 20 * time.Second
)

// ErrAttempt is returned for a callback that this browser did not ask for.
var ErrAttempt = errors.New("this sign-in did not start in this browser, or took more than ten minutes")

// Begin returns where to send the browser.
func (s Sessions) Begin(c echo.Context) string {
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	s.setCookie(c, attemptCookie, state+"."+verifier, attemptLife)
	return s.OAuth.URL(state, verifier)
}

// Finish starts a session for whoever GitHub has sent back.
func (s Sessions) Finish(c echo.Context) error {
	var state, verifier string
	if cookie, err := c.Cookie(attemptCookie); err == nil {
		state, verifier, _ = strings.Cut(cookie.Value, ".")
	}
	s.setCookie(c, attemptCookie, "", expired)
	if state == "" || subtle.ConstantTimeCompare([]byte(state), []byte(c.QueryParam("state"))) != 1 {
		return ErrAttempt
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), redeemTimeout)
	defer cancel()
	user, err := s.OAuth.User(ctx, c.QueryParam("code"), verifier)
	if err != nil {
		return err
	}
	session, err := s.Desk.Accounts().SignInAs(ctx, user)
	if err == nil {
		s.setCookie(c, sessionCookie, session, access.SessionLife)
	}
	return err
}
