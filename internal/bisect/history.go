package bisect

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// history holds the versions that have a build, oldest first, with the verdicts so far.
type history struct {
	versions []string
	// kinds is empty where a version has not been run.
	kinds []verdict.Kind
	// run lists the positions of the versions that have been run.
	run []int
}

func newHistory(versions []string, strip verdict.Strip) history {
	cells := map[string]verdict.Cell{}
	for _, c := range strip {
		cells[c.Version] = c
	}
	var h history
	for _, v := range versions {
		c, tried := cells[v]
		if tried && !c.Measured {
			continue
		}
		if tried {
			h.run = append(h.run, len(h.versions))
		}
		h.versions, h.kinds = append(h.versions, v), append(h.kinds, c.Kind)
	}
	return h
}

func (h history) open(i int) bool { return i >= 0 && i < len(h.kinds) && h.kinds[i] == "" }

// position returns the index of the first build at or after version v.
func (h history) position(v string) int {
	i, _ := slices.BinarySearchFunc(h.versions, v, version.Compare)
	return i
}

func isDecided(kind verdict.Kind) bool {
	return kind == verdict.Affected || kind == verdict.NotAffected
}

// decided returns the nearest affected or not-affected verdict from position i on, in the direction of step, or "" if there is none.
func (h history) decided(i, step int) verdict.Kind {
	for ; i >= 0 && i < len(h.kinds); i += step {
		if isDecided(h.kinds[i]) {
			return h.kinds[i]
		}
	}
	return ""
}

// gap is a stretch of versions that were not run, between two that were.
type gap struct {
	lo, hi int
	// before and after are the nearest decided verdicts on each side. They are empty where that side has none.
	before, after verdict.Kind
}

func (h history) gaps() []gap {
	var gaps []gap
	for n := 1; n < len(h.run); n++ {
		if lo, hi := h.run[n-1], h.run[n]; hi-lo > 1 {
			gaps = append(gaps, gap{lo, hi, h.decided(lo, -1), h.decided(hi, 1)})
		}
	}
	return gaps
}

func (g gap) middle() int      { return (g.lo + g.hi) / 2 }
func (g gap) holds(i int) bool { return g.lo < i && i < g.hi }

// holdsChange reports whether the decided verdicts on the two sides of the gap differ.
func (g gap) holdsChange() bool { return g.before != "" && g.after != "" && g.before != g.after }

// atOpenEnd reports whether one side of the gap has only untestable versions, and the search still needs a verdict there. It needs the
// newest testable build, and a good build from before the bug.
func (g gap) atOpenEnd() bool {
	return g.after == "" || g.before == "" && g.after == verdict.Affected
}
