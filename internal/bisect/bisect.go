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
}

// Search returns the known cells with those that it measured, oldest first. A
// version with no build is one for which measure gives an unmeasured cell. If
// measure fails, Search returns its error with the cells so far.
func Search(ctx context.Context, in Input, measure func(ctx context.Context, version string) (verdict.Cell, error)) (verdict.Strip, error) {
	strip := slices.DeleteFunc(slices.Clone(in.Known), inferred)
	if len(strip.Measured(verdict.Affected)) == 0 {
		return strip.Sorted(), errors.New("bisecting: no version is known to be affected")
	}
	versions := releases(in.Versions, strip)
	s := search{hints: in.Hints[:min(len(in.Hints), maxHints)]}
	for {
		h := newHistory(versions, strip)
		i, ok := s.next(h)
		if !ok {
			return strip.Sorted(), nil
		}
		if err := ctx.Err(); err != nil {
			return strip.Sorted(), err
		}
		cell, err := measure(ctx, h.versions[i])
		if err != nil {
			return strip.Sorted(), fmt.Errorf("measuring %s: %w", h.versions[i], err)
		}
		cell.Version = h.versions[i]
		strip = append(strip, cell)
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
