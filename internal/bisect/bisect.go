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

// maxHints bounds what a long thread full of version numbers can cost.
const maxHints = 4

// Input is what a search starts from.
type Input struct {
	// Versions are those that may be run, in any order.
	Versions []string
	// Known holds earlier results, of which one must be affected. Inferred cells are ignored.
	Known verdict.Strip
	// Hints are versions that claims name, the most telling first.
	Hints []string
	// Unbuilt are those of the versions that must be compiled. Only Close reads it.
	Unbuilt []string
	// Suspects are lists of versions in which the bug may have come or gone, the likeliest list first. Only Close reads it.
	Suspects [][]string
}

// Measure gives a cell for each version, in their order. None depends on another's
// result, so it may run them side by side. One with no build gets an unmeasured cell.
type Measure func(ctx context.Context, versions []string) ([]verdict.Cell, error)

// Search returns the known cells with those that it measured, oldest first. If
// measure fails, Search returns its error with the cells so far.
func Search(ctx context.Context, in Input, measure Measure) (verdict.Strip, error) {
	s := search{hints: in.Hints[:min(len(in.Hints), maxHints)]}
	return drive(ctx, in, measure, s.next)
}

// drive measures the positions that next wants until it wants no more.
func drive(ctx context.Context, in Input, measure Measure, next func(history) []int) (verdict.Strip, error) {
	strip := slices.DeleteFunc(slices.Clone(in.Known), inferred)
	if len(strip.Measured(verdict.Affected)) == 0 {
		return strip.Sorted(), errors.New("bisecting: no version is known to be affected")
	}
	// A pre-release is never named as a fix while a release has it, so only the newest is worth a run.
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

// releases returns all the versions in order. A local build has no place in it.
func releases(versions []string, strip verdict.Strip) []string {
	all := slices.Clone(versions)
	for _, c := range strip {
		all = append(all, c.Version)
	}
	return version.Sorted(slices.DeleteFunc(all, func(v string) bool { return version.Major(v) < 0 }))
}
