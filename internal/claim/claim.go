// Package claim reads what people say about a bug and a version: that a release
// has the fix, still has the bug, or introduced it. A claim is only a statement, never a measurement. The package does no I/O.
package claim

import (
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Kind is what a claim says.
type Kind string

// The kinds.
const (
	// Fixed says that Version is released and has the fix.
	Fixed Kind = "fixed"
	// Pending says that PullRequest, or the coming Version, holds the fix.
	Pending Kind = "pending"
	// Affected says that Version has the bug.
	Affected Kind = "affected"
	// Introduced says that Version is the first with the bug.
	Introduced Kind = "introduced"
	// Works says that Version does not have the bug.
	Works Kind = "works"
	// Workaround says that there is a way around the bug. It has no version.
	Workaround Kind = "workaround"
)

// Source is where a claim was found.
type Source string

// The sources.
const (
	InThread      Source = "thread"
	InMilestone   Source = "milestone"
	InChangelog   Source = "changelog"
	InPullRequest Source = "pull_request"
	// Measured marks what Reprodesk itself has found by running commits. It is no second opinion on its own runs.
	Measured Source = "measured"
)

// Role is the relation of a claim's author to the repository.
type Role string

// The roles. A saved page does not say who is a maintainer: all but its
// reporter and bots are users.
const (
	Maintainer  Role = "maintainer"
	Bot         Role = "bot"
	Contributor Role = "contributor"
	Reporter    Role = "reporter"
	User        Role = "user"
)

// Claim is one statement that somebody made about the bug.
type Claim struct {
	Kind Kind `json:"kind"`
	// Product is what Version and PullRequest belong to: a provider's name without
	// its namespace ("azurerm"), "terraform", "pulumi-azure". It is empty where the
	// thread does not say, which means the provider under report.
	Product     string `json:"product,omitempty"`
	Version     string `json:"version,omitempty"`
	PullRequest int    `json:"pull_request,omitempty"`
	Source      Source `json:"source"`
	// Place is set for a claim in the thread.
	Place  thread.Place `json:"place,omitzero"`
	URL    string       `json:"url,omitempty"`
	Author string       `json:"author,omitempty"`
	Role   Role         `json:"role"`
	// Branch is the one on which a pending fix was measured, and After the newest release that was then known to be affected.
	Branch string `json:"branch,omitempty"`
	After  string `json:"after,omitempty"`
	// Quote is the sentence that says it.
	Quote string    `json:"quote"`
	At    time.Time `json:"at,omitzero"`
}

// About reports whether the claim is about a provider, given as "namespace/name".
// Only such a claim may be compared with that provider's verdicts.
func (c Claim) About(provider string) bool {
	return c.Product == "" || strings.EqualFold(c.Product, provider[strings.LastIndexByte(provider, '/')+1:])
}

// Official reports whether the project itself made the claim.
func (c Claim) Official() bool { return c.Role == Maintainer || c.Role == Bot }

// FixedIn returns the release of provider that is said to have the fix, or "". The project's claims take precedence over users'. Among the
// project's claims the newest release counts, since a second fix means that the first did not work. Among users' claims the oldest counts,
// since each names the release that they happened to try.
func FixedIn(claims []Claim, provider string) string {
	var official, others []string
	for _, c := range claims {
		switch {
		case c.Kind != Fixed || c.Source == Measured || !c.About(provider):
		case c.Official():
			official = append(official, c.Version)
		default:
			others = append(others, c.Version)
		}
	}
	switch {
	case len(official) > 0:
		sorted := version.Sorted(official)
		return sorted[len(sorted)-1]
	case len(others) > 0:
		return version.Sorted(others)[0]
	}
	return ""
}

// Versions returns the versions of provider that claims name, oldest first.
func Versions(claims []Claim, provider string) []string {
	var named []string
	for _, c := range claims {
		if c.Version != "" && c.About(provider) {
			named = append(named, c.Version)
		}
	}
	return version.Sorted(named)
}

// RoleOf returns the role of a post's author, from GitHub's author_association.
func RoleOf(author, association, reporter string) Role {
	association = strings.ToUpper(association)
	switch {
	case strings.HasSuffix(author, "[bot]") || author == "github-actions":
		return Bot
	case association == "OWNER" || association == "MEMBER" || association == "COLLABORATOR":
		return Maintainer
	case author != "" && strings.EqualFold(author, reporter):
		return Reporter
	case association == "CONTRIBUTOR":
		return Contributor
	}
	return User
}
