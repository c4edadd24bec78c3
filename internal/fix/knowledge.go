package fix

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Knowledge is an Input without the cells and claims that do not count. For many questions about one bug, it is faster than calling In for
// each.
type Knowledge struct {
	in Input
	// flaky is set where attempts disagreed on some version.
	flaky bool
	// cells holds one measured, testable cell for each version, oldest first.
	cells verdict.Strip
	// claims are about this provider.
	claims   []claim.Claim
	claimed  string
	releases []string
}

func bad(c verdict.Cell) bool  { return c.Kind == verdict.Affected }
func good(c verdict.Cell) bool { return c.Kind == verdict.NotAffected }

// Know returns the Knowledge in an Input.
func Know(in Input) Knowledge {
	k := Knowledge{flaky: in.Strip.Flaky(), releases: slices.Clip(in.Releases)}
	for _, c := range in.Strip {
		if !slices.Contains(in.Releases, c.Version) { // As a rule it is, and all of a provider's bugs share one list.
			k.releases = append(k.releases, c.Version)
		}
	}
	// A local build has no version number, so it cannot be ordered among the releases.
	unusable := func(c verdict.Cell) bool { return !c.Measured || version.Major(c.Version) < 0 }
	in.Strip = slices.DeleteFunc(slices.Clone(in.Strip), unusable).Sorted()
	k.in = in
	for _, c := range in.Strip {
		// On a flaky strip only affected cells count, because a run without the symptom may have been luck.
		if !counts(c, in.Strip) || k.flaky && good(c) {
			continue
		}
		if n := len(k.cells) - 1; n < 0 || k.cells[n].Version != c.Version {
			k.cells = append(k.cells, c)
		} else if c.Evidence == record.Live {
			k.cells[n] = c
		}
	}
	for _, c := range in.Claims {
		if c.Kind == claim.Pending && slices.Contains(k.releases, c.Version) {
			c.Kind = claim.Fixed // The milestone has shipped.
		}
		if c.Source != claim.Measured && c.About(in.Provider) {
			k.claims = append(k.claims, c)
		}
	}
	if in.Reported != "" {
		k.claims = append(k.claims, claim.Claim{Kind: claim.Affected, Version: in.Reported, Role: claim.Reporter})
	}
	k.claimed = claim.FixedIn(k.claims, in.Provider)
	return k
}

// counts reports whether a cell says anything about the bug. A good cell counts only if the strip also has an affected one. A simulated
// good cell needs a simulated affected one, because the simulator may be unable to show the bug at all.
func counts(c verdict.Cell, strip verdict.Strip) bool {
	return bad(c) || good(c) && slices.ContainsFunc(strip, func(other verdict.Cell) bool {
		return bad(other) && (c.Evidence != record.Simulated || other.Evidence == record.Simulated)
	})
}

// mainLine returns the cells whose order by number is also their order in time, so it leaves out backports. A pre-release may have been
// branched off before a release with a lower number, so it counts only if no release is affected. A withdrawn good version is left out if
// a later good one can be installed.
func (k Knowledge) mainLine() verdict.Strip {
	stableBad := slices.ContainsFunc(k.cells, func(c verdict.Cell) bool { return bad(c) && !version.IsPrerelease(c.Version) })
	withdrawn := func(c verdict.Cell) bool { return slices.Contains(k.in.Withdrawn, c.Version) }
	newestGood, _ := last(k.cells, func(c verdict.Cell) bool { return good(c) && !withdrawn(c) })
	return slices.DeleteFunc(slices.Clone(k.cells), func(c verdict.Cell) bool {
		replaced := withdrawn(c) && version.Less(c.Version, newestGood.Version)
		return stableBad && version.IsPrerelease(c.Version) || good(c) && (replaced || k.backported(c.Version))
	})
}

// backported reports whether v came out after an affected version with a higher number.
func (k Knowledge) backported(v string) bool {
	return slices.ContainsFunc(k.cells, func(c verdict.Cell) bool {
		at := k.in.Published[c.Version]
		return bad(c) && version.Less(v, c.Version) && !at.IsZero() && at.Before(k.in.Published[v])
	})
}

// unreleased returns the fix that was measured on a branch. If a later release has turned out affected since, it may have been undone.
func (k Knowledge) unreleased(lastBad verdict.Cell) (claim.Claim, bool) {
	return last(k.in.Claims, func(c claim.Claim) bool { return c.Branch != "" && !version.Less(c.After, lastBad.Version) })
}

// named returns the versions in claims of those kinds, oldest first.
func (k Knowledge) named(kinds ...claim.Kind) []string {
	var versions []string
	for _, c := range k.claims {
		if c.Version != "" && slices.Contains(kinds, c.Kind) {
			versions = append(versions, c.Version)
		}
	}
	return version.Sorted(versions)
}

func last[S ~[]E, E any](list S, fits func(E) bool) (E, bool) {
	for _, e := range slices.Backward(list) {
		if fits(e) {
			return e, true
		}
	}
	var none E
	return none, false
}
