package bisect

import (
	"math/bits"
	"slices"

	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// fewBuilds is a number of runs so small that probing may always go up to it.
const fewBuilds = 8

type search struct {
	hints []string
	// probes counts the speculative runs made by probe. They stop at about log2 of the number of versions.
	probes int
}

// next returns the positions to run now. They come from the first rule that returns any.
func (s *search) next(h history) []int {
	for _, rule := range []func(history) []int{s.landmark, s.narrow, majorSeam, s.probe} {
		if wanted := rule(h); len(wanted) > 0 {
			return wanted
		}
	}
	return nil
}

// landmark returns the claimed versions, the oldest and the newest. If the newest is a pre-release, the newest release is run too, because
// the pre-release may have been branched off before it.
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

// narrow returns a position in each gap whose two ends differ. Untestable versions usually come in stretches, as when an argument does not
// exist yet. The two edges of a stretch are searched one after the other, because the result at one may make the other needless.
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

// split returns the middle of a gap. If a claimed version lies in the gap, it returns the version before that one, since this single run
// confirms a true claim.
func (s *search) split(h history, g gap) int {
	for _, hint := range s.hints {
		if i := h.position(hint) - 1; g.holds(i) {
			return i
		}
	}
	return g.middle()
}

// majorSeam returns the versions on both sides of each new major version after the bug's start. A fix can be backported to the end of the
// old major and be missing from the start of the new one, which the gap's two ends would not reveal.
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

// probe returns the middle of the widest gap that could hide something: a fix between two affected versions, or a testable version between
// two untestable ones. Once half of the builds have run, it probes only where a boundary is not yet exact.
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
