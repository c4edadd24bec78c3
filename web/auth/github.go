package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"github.com/reprodesk/reprodesk/internal/desk/follow"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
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

// GitHub signs people in with their accounts, and gives them their roles there.
type GitHub struct {
	OAuth    *github.OAuth
	Follower *follow.Follower
}

// Begin returns where to send the browser.
func (s Sessions) Begin(c echo.Context) string {
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	s.setCookie(c, attemptCookie, state+"."+verifier, int(attemptLife.Seconds()))
	return s.GitHub.OAuth.URL(state, verifier)
}

// Finish starts a session for whoever GitHub has sent back.
func (s Sessions) Finish(c echo.Context) error {
	var state, verifier string
	if cookie, err := c.Cookie(attemptCookie); err == nil {
		state, verifier, _ = strings.Cut(cookie.Value, ".")
	}
	s.setCookie(c, attemptCookie, "", -1)
	if state == "" || subtle.ConstantTimeCompare([]byte(state), []byte(c.QueryParam("state"))) != 1 {
		return ErrAttempt
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), redeemTimeout)
	defer cancel()
	user, err := s.GitHub.OAuth.User(ctx, c.QueryParam("code"), verifier)
	if err != nil {
		return err
	}
	session := rand.Text()
	row := store.AddSessionParams{Token: digest(session), Name: string(user.Login), GithubID: &user.ID, ExpiresAt: time.Now().Add(sessionLife)}
	if err := s.Store.AddSession(ctx, row); err != nil {
		return fmt.Errorf("signing in: %w", err)
	}
	s.setCookie(c, sessionCookie, session, int(sessionLife.Seconds()))
	return nil
}

// viewerFromGitHub is a visitor once the sign-in through GitHub has been turned off.
func (s Sessions) viewerFromGitHub(ctx context.Context, id int64, login string) (Viewer, error) {
	if s.GitHub == nil {
		return Viewer{}, nil
	}
	access, err := s.GitHub.Follower.AccessOf(ctx, github.User{ID: id, Login: github.Text(login)})
	return Viewer{Name: login, Private: access.AllPrivate, roles: access.Roles}, err
}
