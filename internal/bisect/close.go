package bisect

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Close continues a finished Search among the versions that must be compiled, which takes minutes each. So it runs one version at a time,
// and only those that narrow a boundary.
func Close(ctx context.Context, in Input, measure Measure) (verdict.Strip, error) {
	return drive(ctx, in, measure, func(h history) []int {
		if i, found := in.closing(h); found {
			return []int{i}
		}
		return nil
	})
}

// closing returns the position to compile next.
func (in Input) closing(h history) (int, bool) {
	newest := h.position(version.Newest(h.versions))
	if h.open(newest) && h.decided(len(h.kinds)-1, -1) == verdict.Affected && newest > h.run[len(h.run)-1] {
		return newest, true
	}
	for _, g := range slices.Backward(h.gaps()) {
		// Beyond the last testable version, the search continues only if the untestable neighbour was itself compiled.
		compiled := func(i int) bool {
			return h.kinds[i] == verdict.Untestable && slices.Contains(in.Unbuilt, h.versions[i])
		}
		if h.kinds[g.lo] != h.kinds[g.hi] && (g.holdsChange() || g.atOpenEnd() && (compiled(g.lo) || compiled(g.hi))) {
			return in.suspect(h, g), true
		}
	}
	// If the oldest version that was run is affected, the oldest of all is compiled, in order to look for the bug's start.
	return 0, h.open(0) && h.kinds[h.run[0]] == verdict.Affected
}

// suspect returns the position to run in a gap: the middle one of the likeliest suspects. If the suspect is the gap's upper end, it
// returns the version just before, which confirms or clears it.
func (in Input) suspect(h history, g gap) int {
	for _, suspects := range in.Suspects {
		var inside []int
		for _, v := range version.Sorted(suspects) {
			if i := h.position(v); g.holds(i) {
				inside = append(inside, i)
			}
		}
		switch {
		case slices.Contains(suspects, h.versions[g.hi]) && len(inside) <= 1:
			return g.hi - 1
		case len(inside) > 0:
			return inside[(len(inside)-1)/2]
		}
	}
	return g.middle()
}
