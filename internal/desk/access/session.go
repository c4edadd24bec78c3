package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const (
	linkLife = 24 * time.Hour
	// SessionLife is how long somebody stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// MaxName is how many characters an admin's name may have.
	MaxName = 60
)

// ErrLinkSpent is returned for a sign-in link that is unknown, used or too old.
var ErrLinkSpent = errors.New("the sign-in link is unknown, used or expired")

// NewLink returns the secret of a link that signs one admin in, within a day.
func NewLink(ctx context.Context, s *store.Store) (string, error) {
	link := rand.Text()
	if err := s.AddSignInLink(ctx, store.AddSignInLinkParams{Token: digest(link), ExpiresAt: time.Now().Add(linkLife)}); err != nil {
		return "", fmt.Errorf("making a sign-in link: %w", err)
	}
	return link, nil
}

// SignInByLink spends a link on an admin's session, and returns the session's secret.
// The name is a label for the timeline, and is not verified.
func SignInByLink(ctx context.Context, s *store.Store, link, name string) (session string, err error) {
	if name = strings.Join(strings.Fields(thread.Clean(name)), " "); utf8.RuneCountInString(name) > MaxName {
		return "", triage.Refuse("The name is longer than %d characters.", MaxName)
	}
	err = s.InTx(ctx, func(tx *store.Tx) error {
		used, err := tx.UseSignInLink(ctx, digest(strings.TrimSpace(link)))
		if err != nil {
			return fmt.Errorf("spending the sign-in link: %w", err)
		}
		if used == 0 {
			return ErrLinkSpent
		}
		session, err = startSession(ctx, tx.Queries, cmp.Or(name, "admin"), nil)
		return err
	})
	return session, err
}

// SignInAs returns the secret of a session for somebody whom GitHub has named.
func SignInAs(ctx context.Context, s *store.Store, user github.User) (string, error) {
	return startSession(ctx, s.Queries, string(user.Login), &user.ID)
}

func startSession(ctx context.Context, q *store.Queries, name string, githubID *int64) (string, error) {
	session := rand.Text()
	row := store.AddSessionParams{Token: digest(session), Name: name, GithubID: githubID, ExpiresAt: time.Now().Add(SessionLife)}
	if err := q.AddSession(ctx, row); err != nil {
		return "", fmt.Errorf("signing in: %w", err)
	}
	return session, nil
}

// SignOut ends a session, if there is one of that secret.
func SignOut(ctx context.Context, s *store.Store, session string) error {
	if err := s.DeleteSession(ctx, digest(session)); err != nil {
		return fmt.Errorf("signing out: %w", err)
	}
	return nil
}

// ViewerOf returns whose session this is, or else a visitor. roles is nil where the
// sign-in through GitHub is off, which makes visitors of those who came that way.
func ViewerOf(ctx context.Context, s *store.Store, roles *githubsync.Syncer, session string) (Viewer, error) {
	row, err := s.GetSession(ctx, digest(session))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Viewer{}, nil
	case err != nil:
		return Viewer{}, fmt.Errorf("looking up the session: %w", err)
	case row.GithubID == nil:
		return AdminNamed(row.Name), nil
	case roles == nil:
		return Viewer{}, nil
	}
	has, err := roles.AccessOf(ctx, github.User{ID: *row.GithubID, Login: github.Text(row.Name)})
	return Viewer{Name: row.Name, Audience: has.Audience, roles: has.Roles}, err
}
