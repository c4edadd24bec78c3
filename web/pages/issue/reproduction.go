package issue

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web/markup"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// stepFile is a file as its step shows it: whole when it is new, else as a diff.
type stepFile struct {
	Name, Text, Note, HTML string
	Removed                bool
}

// changedFiles leaves out the files that are as they were.
func changedFiles(before, after map[string]string) []stepFile {
	var files []stepFile
	for _, name := range fileNames(before, after) {
		old, had := before[name]
		text, has := after[name]
		switch {
		case !had:
			files = append(files, stepFile{Name: name, Text: text, HTML: markup.File(name, text)})
		case !has:
			files = append(files, stepFile{Name: name, Note: "removed", HTML: markup.Diff(old, ""), Removed: true})
		case old != text:
			files = append(files, stepFile{Name: name, Text: text, Note: "edited", HTML: markup.Diff(old, text)})
		}
	}
	return files
}

// fileNames returns each name in the sets once, the main file's first.
func fileNames(sets ...map[string]string) []string {
	var names []string
	for _, set := range sets {
		names = slices.AppendSeq(names, maps.Keys(set))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if at := slices.Index(names, scenario.MainFile); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, scenario.MainFile)
	}
	return names
}

func stepFiles(sc scenario.Scenario, i int) []stepFile {
	if i == 0 {
		return changedFiles(nil, sc.Steps[0].Files)
	}
	return changedFiles(sc.Steps[i-1].Files, sc.Steps[i].Files)
}

// stepNotes says what a step holds besides its files.
func stepNotes(step scenario.Step) []string {
	var notes []string
	for _, target := range step.Imports {
		notes = append(notes, fmt.Sprintf("Imports %s from the id %s.", target.Address, target.ID))
	}
	for _, folder := range step.Folders {
		notes = append(notes, "Has the folder "+folder+".")
	}
	for _, name := range fileNames(step.Links) {
		notes = append(notes, fmt.Sprintf("Has the link %s, to %s.", name, step.Links[name]))
	}
	if change := step.Cloud; change != nil && change.Delete {
		notes = append(notes, "Deletes "+change.Address+" behind the engine's back.")
	} else if change != nil {
		for _, path := range slices.Sorted(maps.Keys(change.Set)) {
			notes = append(notes, fmt.Sprintf("Sets %s of %s to %v behind the engine's back.", path, change.Address, change.Set[path]))
		}
	}
	if step.Outside {
		notes = append(notes, "Stands for a change outside Terraform: the state is put back afterwards.")
	}
	if step.NoRefresh {
		notes = append(notes, "Does not refresh.")
	}
	return notes
}

func variantRange(v scenario.Variant) string {
	switch {
	case v.From == "":
		return "Before " + v.Before
	case v.Before == "":
		return "From " + v.From
	}
	return "From " + v.From + " and before " + v.Before
}

// configTitle calls a config minimal only where reduction has shown it to be.
func (v issueView) configTitle() string {
	switch r := v.Revision; {
	case r == nil:
		return "Reproduction"
	case r.Number == 0:
		return "Drafted config"
	case r.Minimal && v.Bug.Outcome == verdict.Reproduced:
		return "Minimal reproduction"
	case v.Bug.Outcome == verdict.Reproduced:
		return "Reproduction"
	}
	return "Scenario"
}

func (v issueView) configOrigin() string {
	switch r := v.Revision; {
	case r.Number == 0:
		return "Read from the thread, and not run yet"
	case r.Author != "" && !v.isFinding():
		return "Edited by " + r.Author
	case r.Unreduced != nil:
		return fmt.Sprintf("Reduced from %d to %s", lines(*r.Unreduced), ui.Counted(lines(r.Scenario), "line"))
	}
	return ""
}

// largest returns the files of the step that has the most.
func largest(sc scenario.Scenario) map[string]string {
	return slices.MaxFunc(sc.Steps, func(a, b scenario.Step) int { return fileLines(a.Files) - fileLines(b.Files) }).Files
}

func lines(sc scenario.Scenario) int { return fileLines(largest(sc)) }

func fileLines(files map[string]string) (n int) {
	for _, text := range files {
		n += strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	}
	return n
}

func (v issueView) fileURL(step int, name string) string {
	return v.url("/file?" + url.Values{"step": {fmt.Sprint(step + 1)}, "name": {name}}.Encode())
}

var stageNames = map[scenario.Stage]string{
	scenario.Drafted: "Drafted", scenario.Repaired: "Repaired", scenario.Reduced: "Reduced", scenario.Ported: "Ported",
}
