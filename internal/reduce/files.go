package reduce

import (
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// files lists the files, links and folders beside the configuration.
func (r *Reduction) files() []cut {
	var names []string
	for _, step := range r.now.sc.Steps {
		names = slices.AppendSeq(slices.AppendSeq(append(names, step.Folders...), maps.Keys(step.Files)), maps.Keys(step.Links))
	}
	slices.Sort(names)
	var cuts []cut
	for _, name := range slices.DeleteFunc(slices.Compact(names), scenario.IsConfig) {
		cuts = append(cuts, cut{key: "file " + name, name: name, prepare: func(s *state) func() {
			return func() {
				for i, step := range s.sc.Steps {
					delete(step.Files, name)
					delete(step.Links, name)
					s.sc.Steps[i].Folders = slices.DeleteFunc(step.Folders, func(folder string) bool { return folder == name })
				}
			}
		}})
	}
	return cuts
}
