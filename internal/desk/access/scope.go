package access

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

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

// Caller is a program that calls the API. The zero value has no token.
type Caller struct{ Token store.Token }

// Known reports whether the caller has a token.
func (c Caller) Known() bool { return c.Token.ID != 0 }

// Name is what the timeline calls it, which no person's name should pass for.
func (c Caller) Name() string { return c.Token.Name + " (token)" }

// May reports whether the token has a scope, or one that includes it.
func (c Caller) May(want Scope) bool {
	return slices.ContainsFunc(c.Token.Scopes, func(has string) bool {
		return Scope(has) == want || slices.Contains(meanings[Scope(has)].includes, want)
	})
}

// Audience says which issues the caller may see.
func (c Caller) Audience() workflow.Audience {
	if c.May(Private) {
		return workflow.Admins
	}
	return workflow.Everybody
}
