// Package access says who may do what. People have sessions and roles, and programs have
// tokens and scopes. Only a digest of each secret is stored.
package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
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
	linkLife    = 24 * time.Hour
	doubleClick = 10 * time.Second
	// SessionLife is how long somebody stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// MaxName is how many characters an admin's name may have.
	MaxName = 60
)

// ErrLinkSpent is returned for a sign-in link that is unknown, used or too old.
var ErrLinkSpent = errors.New("the sign-in link is unknown, used or expired")

// Accounts are a desk's sessions and tokens.
type Accounts struct{ store *store.Store }

// In returns the accounts in a database.
func In(s *store.Store) Accounts { return Accounts{s} }

// NewLink returns the secret of a link that signs one admin in, within a day.
func (a Accounts) NewLink(ctx context.Context) (string, error) {
	link := rand.Text()
	return link, a.store.AddSignInLink(ctx, store.AddSignInLinkParams{Token: digest(link), ExpiresAt: time.Now().Add(linkLife)})
}

// SignInByLink spends a link on an admin's session, and returns the session's secret.
// The name is a label for the timeline, and is not verified. browser is a secret of the browser's own.
func (a Accounts) SignInByLink(ctx context.Context, link, name, browser string) (session string, err error) {
	if name = strings.Join(strings.Fields(thread.Clean(name)), " "); utf8.RuneCountInString(name) > MaxName {
		return "", triage.Refuse("The name is longer than %d characters.", MaxName)
	}
	err = a.store.InTx(ctx, func(tx *store.Tx) error {
		// A double click sends the form twice, and drops the first answer. So the same browser can repeat it for a moment.
		link = strings.TrimSpace(link)
		again := digest(link + "\x00" + browser)
		used, err := tx.UseSignInLink(ctx, digest(link))
		if err == nil && used == 0 {
			used, err = tx.UseSignInLink(ctx, again)
		}
		if err == nil && used > 0 {
			err = tx.AddSignInLink(ctx, store.AddSignInLinkParams{Token: again, ExpiresAt: time.Now().Add(doubleClick)})
		}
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

// NoteSite stores the URL under which the desk answers.
func (a Accounts) NoteSite(ctx context.Context, url string) error { return a.store.SetSite(ctx, url) }

// Site returns the URL of the server that started last, or "".
func (a Accounts) Site(ctx context.Context) (string, error) { return a.store.GetSite(ctx) }

// SignInAs returns the secret of a session for somebody whom GitHub has named.
func (a Accounts) SignInAs(ctx context.Context, user github.User) (string, error) {
	return startSession(ctx, a.store.Queries, string(user.Login), &user.ID)
}

func startSession(ctx context.Context, q *store.Queries, name string, githubID *int64) (string, error) {
	session := rand.Text()
	row := store.AddSessionParams{Token: digest(session), Name: name, GithubID: githubID, ExpiresAt: time.Now().Add(SessionLife)}
	return session, q.AddSession(ctx, row)
}

// SignOut ends a session, if there is one with that secret.
func (a Accounts) SignOut(ctx context.Context, session string) error {
	return a.store.DeleteSession(ctx, digest(session))
}

// ViewerOf returns whose session this is, or else a visitor. roles is nil where the
// sign-in through GitHub is off, which makes visitors of those who came that way.
func (a Accounts) ViewerOf(ctx context.Context, roles *githubsync.Syncer, session string) (Viewer, error) {
	row, err := a.store.GetSession(ctx, digest(session))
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

func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
