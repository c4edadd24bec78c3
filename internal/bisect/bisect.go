// Package bisect chooses which versions to run so as to find the releases that
// introduced and fixed a bug, and infers the versions between. It does no I/O.
//
// It makes no assumption that a bug comes and goes only once: every pair of
// neighbouring results that differ is narrowed until no build lies between them.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// maxHints limits how many claimed versions are run, because a long thread can name very many.
const maxHints = 4

// Input is what a search starts from.
type Input struct {
	// Versions are those that may be run, in any order.
	Versions []string
	// Known holds earlier results, of which one must be affected. Inferred cells are ignored.
	Known verdict.Strip
	// Hints are the versions that claims name, the most useful first.
	Hints []string
	// Unbuilt are those of the versions that must be compiled. Only Close reads it.
	Unbuilt []string
	// Suspects are lists of versions in which the bug may have come or gone, the likeliest list first. Only Close reads it.
	Suspects [][]string
}

// Measure returns a cell for each version, in the same order. It may run them in parallel. A version with no build gets an unmeasured
// cell.
type Measure func(ctx context.Context, versions []string) ([]verdict.Cell, error)

// Search returns the known cells with those that it measured, oldest first. If
// measure fails, Search returns its error with the cells so far.
func Search(ctx context.Context, in Input, measure Measure) (verdict.Strip, error) {
	s := search{hints: in.Hints[:min(len(in.Hints), maxHints)]}
	return drive(ctx, in, measure, s.next)
}

// drive asks next which positions in the history to run and measures them, until next returns none.
func drive(ctx context.Context, in Input, measure Measure, next func(history) []int) (verdict.Strip, error) {
	strip := slices.DeleteFunc(slices.Clone(in.Known), inferred)
	if !strip.Shown() {
		return strip.Sorted(), errors.New("bisecting: no version is known to be affected")
	}
	// Only the newest version is run as a pre-release, because older pre-releases are never named as a fix.
	sorted := version.Sorted(in.Versions)
	versions := releases(slices.DeleteFunc(slices.Clone(sorted), func(v string) bool {
		return version.IsPrerelease(v) && v != sorted[len(sorted)-1]
	}), strip)
	for {
		h := newHistory(versions, strip)
		var round []string
		for _, i := range next(h) {
			round = append(round, h.versions[i])
		}
		if len(round) == 0 {
			return strip.Sorted(), nil
		}
		if err := ctx.Err(); err != nil {
			return strip.Sorted(), err
		}
		cells, err := measure(ctx, round)
		if err != nil {
			return strip.Sorted(), fmt.Errorf("measuring %s: %w", strings.Join(round, ", "), err)
		}
		for i, cell := range cells {
			cell.Version = round[i]
			strip = append(strip, cell)
		}
	}
}

func inferred(c verdict.Cell) bool { return !c.Measured && c.Kind != verdict.Untestable }

// releases returns the versions and those of the strip, oldest first. A local build has no number, and is left out.
func releases(versions []string, strip verdict.Strip) []string {
	all := slices.Clone(versions)
	for _, c := range strip {
		all = append(all, c.Version)
	}
	return version.Sorted(slices.DeleteFunc(all, func(v string) bool { return version.Major(v) < 0 }))
}
