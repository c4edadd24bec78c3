package bisect

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Infer returns the strip, oldest first, with an unmeasured cell for each version
// whose nearest measured neighbours agree. Any other version gets no cell, and
// nothing is inferred from a flaky strip. Earlier inferences are dropped.
func Infer(versions []string, strip verdict.Strip) verdict.Strip {
	known := slices.DeleteFunc(slices.Clone(strip), inferred).Sorted()
	if known.Flaky() {
		return known
	}
	all := slices.Clone(known)
	var left verdict.Cell
	var between []string
	bugSeen := false
	for _, v := range releases(versions, known) {
		right, tried := known.Cell(v)
		if !tried {
			between = append(between, v)
		}
		if !right.Measured {
			continue
		}
		// After the bug's start nothing is inferred across major versions, because each may have received the fix separately.
		sameLine := !bugSeen || version.Major(left.Version) == version.Major(right.Version)
		if sameLine && agree(left, right) {
			for _, skipped := range between {
				all = append(all, inferredCell(skipped, left, right))
			}
		}
		left, between = right, nil
		bugSeen = bugSeen || right.Kind == verdict.Affected
	}
	return all.Sorted()
}

func agree(a, b verdict.Cell) bool {
	return a.Kind == b.Kind && a.Kind != verdict.Untestable && a.Instead == b.Instead && a.Evidence == b.Evidence
}

func inferredCell(v string, left, right verdict.Cell) verdict.Cell {
	return verdict.Cell{Version: v, Verdict: verdict.Verdict{
		Kind:     left.Kind,
		Reason:   fmt.Sprintf("Not run: %s and %s on either side are both %s.", left.Version, right.Version, prose.Words(left.Kind)),
		Evidence: left.Evidence,
		Instead:  left.Instead,
		Assumed:  left.Assumed || right.Assumed,
	}}
}
