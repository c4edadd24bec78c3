package draft

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// assertOnDisk gives a report of a wrong file an assertion, if the run has left on disk what the reporter saw.
func (a *Attempt) assertOnDisk(said report.Disk) {
	disk := a.Run.Steps[len(a.Run.Steps)-1].Disk
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		file := "disk[" + hcledit.Quote(name) + "]"
		assertions := append(modeAssertion(said, file, disk[name]), entryAssertions(said, file, disk[name].Entries)...)
		for _, assertion := range assertions {
			if a.restate(func(s *scenario.Symptom) { s.Assertion, s.Attributes = assertion, nil }) {
				a.Assume(scenario.Repaired.Note("The assertion is our reading of what the report says of the files: %s", assertion))
				return
			}
		}
	}
}

// modeAssertion rules out the mode that the reporter saw.
func modeAssertion(said report.Disk, expr string, file record.File) []string {
	if len(said.WantedModes) == 0 || !slices.Contains(said.SeenModes, file.Mode) || file.Entries != nil || file.Folder != said.OfFolder {
		return nil
	}
	return []string{fmt.Sprintf("%s.mode != %q", expr, file.Mode)}
}

func entryAssertions(said report.Disk, expr string, entries map[string]record.File) (assertions []string) {
	names := slices.Sorted(maps.Keys(entries))
	// A report may give a name with or without the folders above it.
	find := func(name string) int {
		name = "/" + strings.Trim(name, "/") + "/"
		return slices.IndexFunc(names, func(entry string) bool {
			return strings.Contains("/"+entry+"/", name) || strings.HasSuffix(name, "/"+strings.Trim(entry, "/")+"/")
		})
	}
	for _, name := range said.Unwanted {
		if at := find(name); at >= 0 && !slices.Contains(said.Wanted, name) {
			assertions = append(assertions, fmt.Sprintf("!contains(keys(%s.entries), %s)", expr, hcledit.Quote(names[at])))
		}
	}
	for _, name := range said.Wanted {
		if entries != nil && find(name) < 0 && !slices.Contains(said.Unwanted, name) {
			base := hcledit.Quote(path.Base(name))
			assertions = append(assertions, fmt.Sprintf("anytrue([for name in keys(%s.entries) : strcontains(name, %s)])", expr, base))
		}
	}
	for _, name := range names {
		assertions = append(assertions, modeAssertion(said, expr+".entries["+hcledit.Quote(name)+"]", entries[name])...)
	}
	return assertions
}
