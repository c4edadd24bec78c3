package access

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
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
	for _, scope := range g.Scopes {
		if !slices.Contains(Scopes(), Scope(scope)) {
			return triage.Refuse("There is no scope %.40q. There are %v.", scope, Scopes())
		}
	}
	return nil
}

// Tokens lists the tokens, with those that work first.
func (a Accounts) Tokens(ctx context.Context) ([]store.Token, error) { return a.store.ListTokens(ctx) }

// Create returns a new token and its secret, of which only a digest is kept.
func (a Accounts) Create(ctx context.Context, g Grant) (token store.Token, secret string, err error) {
	if err := g.check(); err != nil {
		return token, "", err
	}
	secret = prefix + rand.Text()
	token, err = a.store.AddToken(ctx, store.AddTokenParams{
		Digest: digest(secret), Name: g.Name, CreatedBy: g.By, ExpiresAt: time.Now().AddDate(0, 0, g.Days),
		Scopes: append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.Scopes)))...),
	})
	return token, secret, err
}

// Revoke ends a token at once. One that does not exist is store.ErrNotFound.
func (a Accounts) Revoke(ctx context.Context, id int64) error {
	rows, err := a.store.RevokeToken(ctx, id)
	if err == nil && rows == 0 {
		return store.ErrNotFound
	}
	return err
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
func (a Accounts) Identify(ctx context.Context, secret string) (Viewer, error) {
	token, err := a.store.FindToken(ctx, digest(secret))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Viewer{}, InvalidError("This desk knows no such token.")
	case err != nil:
	case Ended(token) != "":
		return Viewer{}, InvalidError("The token is " + Ended(token) + ". Ask an admin for a new one.")
	case token.UsedAt == nil || time.Since(*token.UsedAt) > time.Minute:
		err = a.store.NoteTokenUse(ctx, token.ID)
	}
	if err != nil {
		return Viewer{}, fmt.Errorf("looking up the token: %w", err)
	}
	// The suffix keeps a token from passing for a person in the timeline.
	v := Viewer{Name: token.Name + " (token)", Token: token}
	if v.Admin = v.May(Admin); v.May(Private) {
		v.Audience = workflow.Admins
	}
	return v, nil
}

// Scope is something that a token may do. It is mirrored by a check in the schema.
type Scope string

// The scopes. Reading what is public needs none.
const (
	Private Scope = "private"
	Propose Scope = "propose"
	Check   Scope = "check"
	Triage  Scope = "triage"
	Admin   Scope = "admin"
)

// Scopes lists every scope, the weakest first.
func Scopes() []Scope { return []Scope{Private, Propose, Check, Triage, Admin} }

var meanings = map[Scope]struct {
	about    string
	includes []Scope
}{
	Private: {"Read private repositories and imported threads.", nil},
	Propose: {"Post reports, and propose scenarios for the sandbox to try.", nil},
	Check:   {"Report what a commit does to a bug, as reprodesk check does.", nil},
	Triage:  {"Do what a maintainer does to an issue. Includes private and propose.", []Scope{Private, Propose}},
	Admin:   {"Everything: also manage repositories, import threads, and upload live records.", Scopes()},
}

// About says what the scope allows, in a sentence or two.
func (s Scope) About() string { return meanings[s].about }

// May reports whether the viewer has a token with a scope, or with one that includes it.
func (v Viewer) May(want Scope) bool {
	return slices.ContainsFunc(v.Token.Scopes, func(has string) bool {
		return Scope(has) == want || slices.Contains(meanings[Scope(has)].includes, want)
	})
}
