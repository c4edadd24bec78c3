package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Cell is what is known of one scenario on one version.
type Cell struct {
	Version string `json:"version"`
	Verdict
	// Measured is false for a version that was not run: its verdict is inferred
	// from its neighbours, or it has no build.
	Measured bool `json:"measured"`
	// Flaky marks attempts that disagreed. The cell is then Untestable.
	Flaky bool `json:"flaky,omitempty"`
}

// Strip is one scenario's cells, oldest version first.
type Strip []Cell

// Merge makes a version's cell from the verdicts of its attempts, of which there
// must be at least one.
func Merge(release string, attempts []Verdict) Cell {
	cell := Cell{Version: release, Verdict: attempts[0], Measured: true}
	for _, again := range attempts[1:] {
		switch {
		case again.Kind == cell.Kind || again.Kind == Untestable:
		case cell.Kind == Untestable:
			cell.Verdict = again
		default:
			reason := fmt.Sprintf("Flaky: one attempt was %s and another %s.", cell.Kind, again.Kind)
			return Cell{Version: release, Verdict: Verdict{Kind: Untestable, Reason: reason, Evidence: cell.Evidence}, Measured: true, Flaky: true}
		}
	}
	return cell
}

// Sorted returns the strip in version order, with a local build last.
func (s Strip) Sorted() Strip {
	rank := func(c Cell) int { return min(0, version.Major(c.Version)) }
	return slices.SortedStableFunc(slices.Values(s), func(a, b Cell) int {
		return cmp.Or(rank(b)-rank(a), version.Compare(a.Version, b.Version))
	})
}

// With returns the strip with the newer cells added, or replacing those of the same version. An unmeasured cell never replaces a measured
// one.
func (s Strip) With(newer ...Cell) Strip {
	all := slices.Clone(s)
	for _, cell := range newer {
		switch at := slices.IndexFunc(all, func(c Cell) bool { return c.Version == cell.Version }); {
		case at < 0:
			all = append(all, cell)
		case cell.Measured || !all[at].Measured:
			all[at] = cell
		}
	}
	return append(Strip{}, all.Sorted()...)
}

// Shown reports whether some version was run and is affected.
func (s Strip) Shown() bool { return len(s.Measured(Affected)) > 0 }

// Cell returns the cell of a version.
func (s Strip) Cell(release string) (Cell, bool) {
	i := slices.IndexFunc(s, func(c Cell) bool { return c.Version == release })
	if i < 0 {
		return Cell{}, false
	}
	return s[i], true
}

// Measured returns the versions that were run and gave that verdict.
func (s Strip) Measured(kind Kind) []string {
	var versions []string
	for _, c := range s {
		if c.Measured && c.Kind == kind {
			versions = append(versions, c.Version)
		}
	}
	return versions
}

// Flaky reports whether attempts disagreed on any version.
func (s Strip) Flaky() bool {
	return slices.ContainsFunc(s, func(c Cell) bool { return c.Flaky })
}

// Boundaries are the measured versions on either side of a bug's start and of its fix. Each pair has both versions or neither.
type Boundaries struct {
	// IntroducedIn is the first bad version, IntroducedAfter the last good one before it.
	IntroducedAfter string `json:"introduced_after,omitempty"`
	IntroducedIn    string `json:"introduced_in,omitempty"`
	// FixedAfter is the last bad version, FixedIn the first good one after it.
	FixedAfter string `json:"fixed_after,omitempty"`
	FixedIn    string `json:"fixed_in,omitempty"`
}

// Boundaries finds the pairs among the measured cells. A flaky strip has none, since any of its good cells may have been luck. A
// pre-release is named as the fix only if no later release is known to be good.
func (s Strip) Boundaries() Boundaries {
	var b Boundaries
	s = slices.DeleteFunc(s.Sorted(), func(c Cell) bool { return version.Major(c.Version) < 0 }) // a local build is no release
	bad := s.Measured(Affected)
	if len(bad) == 0 || s.Flaky() {
		return b
	}
	first, last := bad[0], bad[len(bad)-1]
	for _, good := range s.Measured(NotAffected) {
		if version.Less(good, first) {
			b.IntroducedAfter, b.IntroducedIn = good, first
		}
		if version.Less(last, good) && (b.FixedIn == "" || version.IsPrerelease(b.FixedIn) && !version.IsPrerelease(good)) {
			b.FixedAfter, b.FixedIn = last, good
		}
	}
	return b
}

// Label describes a cell's verdict in a few words.
func (c Cell) Label() string {
	label := prose.Words(c.Kind)
	switch {
	case c.Flaky:
		return "flaky"
	case !c.Measured && c.Kind != Untestable:
		return label + " (inferred)"
	case c.Instead != "":
		return label + " (" + prose.Words(c.Instead) + " instead)"
	case c.Evidence == record.Simulated && c.Kind != Untestable:
		return label + " (simulated)"
	}
	return label
}
