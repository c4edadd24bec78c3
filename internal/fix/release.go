package fix

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Effect is what one release did to a bug. It is empty if the release changed nothing.
type Effect string

// The effects.
const (
	// BreaksAgain means that this is the first affected version after a fix.
	BreaksAgain Effect = "broke_again"
	// StillFails means that the version is affected, although it or an earlier one is said to have the fix.
	StillFails Effect = "still_fails"
	// Introduces means that this is the first affected version after a good one.
	Introduces Effect = "introduced"
	// Fixes means that this is the first good version after an affected one.
	Fixes Effect = "fixed"
	// ClaimsFix means that the version is said to fix the bug, and no run confirms or contradicts that.
	ClaimsFix Effect = "claimed"
)

// Release returns what a release did to the bug, and a sentence about it. Where
// the versions before it were not run, the change may have come with one of them,
// and the sentence says so.
func (k Knowledge) Release(v string) (Effect, string) {
	// A backport or a pre-release is compared with the release before it, like any other.
	line := k.mainLine()
	c, measured := k.cells.Cell(v)
	if _, ok := line.Cell(v); measured && !ok {
		line = append(line, c).Sorted()
	}
	line = slices.DeleteFunc(line, func(other verdict.Cell) bool { return !version.Less(other.Version, v) })
	before, _ := last(line, func(verdict.Cell) bool { return true })
	when := func() string { return Range(before.Version, v, k.releases) + note(c.Evidence) + "." }
	switch {
	case good(c) && bad(before):
		return Fixes, prose.Join("Gone "+when(), insteadSentence(c))
	case bad(c) && good(before) && slices.ContainsFunc(line, bad):
		return BreaksAgain, "Back " + when()
	case bad(c) && k.claimed != "" && !version.Less(v, k.claimed) && k.Derive().Status == Contradicted:
		return StillFails, "Said to be fixed in " + k.claimed + ", and still affected" + note(c.Evidence) + "."
	case bad(c) && good(before):
		return Introduces, "Came " + when()
	case !bad(c) && slices.Contains(k.named(claim.Fixed), v) && k.Briefly(v).Basis == ByClaim && k.Briefly(v).Answer == IsFixed:
		return ClaimsFix, k.disputeSentence()
	}
	return "", ""
}
