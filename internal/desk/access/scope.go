package access

import "slices"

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
