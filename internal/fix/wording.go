package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Range describes a change between two measured versions: "in 3.5.1" if they are
// neighbours, else "after 3.42.0, by 3.51.0". With no versions it returns "".
func Range(after, by string, releases []string) string {
	switch {
	case by == "":
		return ""
	case neighbours(after, by, releases):
		return "in " + by
	}
	return "after " + after + ", by " + by
}

// neighbours reports whether no release lies between a and b. A list of releases
// may have holes, so the numbers must follow each other too.
func neighbours(a, b string, releases []string) bool {
	if !follows(a, b) {
		return false
	}
	// Only later releases with the same leading numbers as a can lie between. Checking the prefix first saves parsing hundreds of versions
	// for each bug on a page.
	parts := strings.SplitAfter(a, ".")
	line := parts[0]
	if strings.HasPrefix(b, line) {
		line += parts[1]
	}
	return !slices.ContainsFunc(releases, func(v string) bool {
		return strings.HasPrefix(v, line) && !version.IsPrerelease(v) && version.Less(a, v) && version.Less(v, b)
	})
}

func follows(a, b string) bool {
	var major, minor, patch int
	if _, err := fmt.Sscanf(a, "%d.%d.%d", &major, &minor, &patch); err != nil {
		return false
	}
	b, _, _ = strings.Cut(b, "-")
	for _, next := range [][3]int{{major, minor, patch}, {major, minor, patch + 1}, {major, minor + 1, 0}, {major + 1, 0, 0}} {
		if b == fmt.Sprintf("%d.%d.%d", next[0], next[1], next[2]) {
			return true
		}
	}
	return false
}

// note returns the remark that follows a result from a simulated or live run, or "" for any other.
func note(evidence record.Evidence) string {
	return map[record.Evidence]string{record.Simulated: " (simulated)", record.Live: " (on a real account)"}[evidence]
}

func insteadSentence(c verdict.Cell) string {
	if c.Instead == "" {
		return ""
	}
	return c.Version + " shows another symptom in its place: " + prose.Words(c.Instead) + "."
}

func (k Knowledge) claimSentence() string {
	if k.claimed == "" {
		return ""
	}
	return "Said to be fixed in " + k.claimed + "."
}

// disputeSentence names a version that somebody found affected despite the claimed fix.
func (k Knowledge) disputeSentence() string {
	v, ok := last(k.named(claim.Affected), func(v string) bool { return k.claimed != "" && !version.Less(v, k.claimed) })
	if !ok {
		return ""
	}
	return "Somebody reports it on " + v + " all the same."
}

func (k Knowledge) backportSentence() string {
	c, ok := last(k.cells, func(c verdict.Cell) bool { return good(c) && k.backported(c.Version) })
	if !ok {
		return ""
	}
	return "Only an older line has the fix, in " + c.Version + "."
}

func (k Knowledge) pendingSentence() string {
	if n := len(k.cells) - 1; n > 0 && good(k.cells[n]) && version.IsPrerelease(k.cells[n].Version) {
		return "Gone in the pre-release " + k.cells[n].Version + note(k.cells[n].Evidence) + ", and in no release yet."
	}
	if coming := k.named(claim.Pending); len(coming) > 0 {
		return "A fix is planned for " + coming[len(coming)-1] + ", which is not released yet."
	}
	c, ok := last(k.claims, func(c claim.Claim) bool { return c.Kind == claim.Pending })
	switch {
	case !ok:
		return ""
	case c.PullRequest != 0:
		return fmt.Sprintf("A fix is proposed in pull request #%d, and not released yet.", c.PullRequest)
	}
	return "A fix is on its way, and not released yet."
}
