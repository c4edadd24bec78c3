package access

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
)

// A token lives for DefaultDays, unless it is given up to MaxDays.
const (
	DefaultDays = 90
	MaxDays     = 366
)

// prefix lets a secret scanner know a token.
const prefix = "rdk_"

// InvalidError says why a secret is no token.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

// Grant asks for a token.
type Grant struct {
	Name   string
	Scopes []string
	Days   int
	// By is who makes it.
	By string
}

var tokenName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,39}$`)

func (g Grant) check() error {
	if !tokenName.MatchString(g.Name) {
		return triage.RefusalError("Name the token in up to 40 letters, digits, dots and dashes, such as triage-bot.")
	}
	if g.Days < 1 || g.Days > MaxDays {
		return triage.Refuse("A token lives for 1 to %d days.", MaxDays)
	}
	var known []string
	for _, scope := range Scopes() {
		known = append(known, string(scope))
	}
	for _, scope := range g.Scopes {
		if !slices.Contains(known, scope) {
			return triage.Refuse("There is no scope %.40q. There are %s.", scope, strings.Join(known, ", "))
		}
	}
	return nil
}

// Create returns a new token and its secret, of which only a digest is kept.
func Create(ctx context.Context, s *store.Store, g Grant) (token store.Token, secret string, err error) {
	if err := g.check(); err != nil {
		return token, "", err
	}
	secret = prefix + rand.Text()
	token, err = s.AddToken(ctx, store.AddTokenParams{
		Digest: digest(secret), Name: g.Name, CreatedBy: g.By, ExpiresAt: time.Now().AddDate(0, 0, g.Days),
		Scopes: append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.Scopes)))...),
	})
	if err != nil {
		return token, "", fmt.Errorf("storing the token: %w", err)
	}
	return token, secret, nil
}

// Revoke ends a token at once. One that does not exist is store.ErrNotFound.
func Revoke(ctx context.Context, s *store.Store, id int64) error {
	rows, err := s.RevokeToken(ctx, id)
	if err == nil && rows == 0 {
		err = store.ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("revoking token %d: %w", id, err)
	}
	return nil
}

// Ended gives "revoked" or "expired", or "" for a token that works.
func Ended(token store.Token) string {
	switch {
	case token.RevokedAt != nil:
		return "revoked"
	case token.ExpiresAt.Before(time.Now()):
		return "expired"
	}
	return ""
}

// Identify returns whose secret this is, or an InvalidError.
func Identify(ctx context.Context, s *store.Store, secret string) (Caller, error) {
	token, err := s.FindToken(ctx, digest(secret))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Caller{}, InvalidError("This desk knows no such token.")
	case err != nil:
	case Ended(token) != "":
		return Caller{}, InvalidError("The token is " + Ended(token) + ". Ask an admin for a new one.")
	case token.UsedAt == nil || time.Since(*token.UsedAt) > time.Minute:
		err = s.NoteTokenUse(ctx, token.ID)
	}
	if err != nil {
		return Caller{}, fmt.Errorf("looking up the token: %w", err)
	}
	return Caller{token}, nil
}
