package bisect

import (
	"math/bits"
	"slices"

	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// fewBuilds is a number of runs that is never worth saving on.
const fewBuilds = 8

type search struct {
	hints []string
	// probes counts the runs made on the off chance. They stop at about log2(n).
	probes int
}

// next returns the positions to run, from the first rule that wants one.
func (s *search) next(h history) []int {
	for _, rule := range []func(history) []int{s.landmark, s.narrow, majorSeam, s.probe} {
		if wanted := rule(h); len(wanted) > 0 {
			return wanted
		}
	}
	return nil
}

// landmark wants the claimed versions and the ends. A pre-release may have been
// cut before the newest release, so it does not stand in for it.
func (s *search) landmark(h history) []int {
	var wanted []int
	for _, hint := range s.hints {
		wanted = append(wanted, h.position(hint))
	}
	newest := len(h.versions) - 1
	stable := newest
	for stable > 0 && version.IsPrerelease(h.versions[stable]) {
		stable--
	}
	wanted = slices.Compact(slices.Sorted(slices.Values(append(wanted, stable, newest, 0))))
	return slices.DeleteFunc(wanted, func(i int) bool { return !h.open(i) })
}

// narrow halves the gaps whose two sides differ. Untestable versions mostly come in
// blocks, as when an argument is missing, so their edges are found the same way,
// but one at a time: what one edge of a block shows may make the other needless.
func (s *search) narrow(h history) []int {
	var wanted []int
	for _, g := range slices.Backward(h.gaps()) {
		if h.kinds[g.lo] == h.kinds[g.hi] || !g.holdsChange() && !g.atOpenEnd() {
			continue
		}
		if len(wanted) == 0 || slices.ContainsFunc(h.kinds[g.hi:wanted[len(wanted)-1]], isDecided) {
			wanted = append(wanted, s.split(h, g))
		}
	}
	return wanted
}

// split returns the middle of a gap, unless a claim points into it: a true claim
// is settled by the version before it.
func (s *search) split(h history, g gap) int {
	for _, hint := range s.hints {
		if i := h.position(hint) - 1; g.holds(i) {
			return i
		}
	}
	return g.middle()
}

// majorSeam wants both sides of a new major version, from the first affected one
// on. A fix backported to the end of the old line is absent from the start of the
// new one, and the two results around such a gap do not show it.
func majorSeam(h history) []int {
	first := slices.Index(h.kinds, verdict.Affected)
	for _, g := range h.gaps() {
		if g.lo < first || h.kinds[g.lo] == verdict.Untestable && h.kinds[g.hi] == verdict.Untestable {
			continue
		}
		for i := g.lo; i < g.hi; i++ {
			if version.Major(h.versions[i]) == version.Major(h.versions[i+1]) {
				continue
			}
			if h.open(i + 1) {
				return []int{i + 1}
			}
			return []int{i}
		}
	}
	return nil
}

// probe looks in the widest gap that could hide a surprise: a fix between two
// affected versions, or a testable version between two that are not. It stops at
// half of the builds, unless a boundary is still a range.
func (s *search) probe(h history) []int {
	n := len(h.versions)
	if s.probes >= bits.Len(uint(n)) {
		return nil
	}
	spare := len(h.run) < max(n/2, fewBuilds)
	var widest gap
	for _, g := range h.gaps() {
		hides := g.before == verdict.Affected && g.after == verdict.Affected || g.atOpenEnd()
		if (g.holdsChange() || spare && hides) && g.hi-g.lo >= widest.hi-widest.lo {
			widest = g
		}
	}
	if widest.hi == 0 {
		return nil
	}
	s.probes++
	return []int{widest.middle()}
}
