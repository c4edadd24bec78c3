package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// refuse names what a scenario may not use. This is a courtesy that gives a
// clear reason: the sandbox is the guard.
func (r *Runner) refuse(sc scenario.Scenario, b *builds) error {
	for i, step := range sc.Steps {
		if step.Action == scenario.Cloud && b.cloud == "" {
			return stopf("step %d changes the cloud, and %s has no simulated cloud", i+1, sc.Provider)
		}
		files := step.VariantFor(step.Version(b.variant)).Files
		if hasQuery(files) && !record.Engine(b.engine.Name).Has(record.ListResources, b.engine.Version) {
			return stopf("step %d has list blocks, which %s cannot run", i+1, b.engine.Title())
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !strings.HasSuffix(name, ".tf") {
				continue
			}
			if reasons := r.forbidden(name, files[name]); len(reasons) > 0 {
				return stopf("step %d was refused: %s", i+1, strings.Join(reasons, " "))
			}
		}
	}
	return nil
}
