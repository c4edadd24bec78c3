// Package repair completes a reporter's fragment into a configuration that runs,
// and ports a configuration to another version's schema. It does no I/O.
//
// New does all that the schema alone can tell. Mend then answers the engine's
// diagnostics, one run at a time. Every step is repaired alike, so that a repair
// is never mistaken for the reporter's edit, and every change is listed.
package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Input is a drafted scenario and what is known around it.
type Input struct {
	Scenario scenario.Scenario
	// Schemas has the provider under test, and those of Helpers that can be had.
	Schemas hcledit.Schemas
	// Cloud says that the provider talks to a cloud, which starts empty.
	Cloud bool
	// Named are the arguments that the report names.
	Named []string
	// Values holds the expressions seen in a pasted plan, by address and path.
	Values map[string]map[string]string
	// Example, if set, returns the documentation's example for a resource type, or "".
	Example func(resourceType string) string
}

// Work is a scenario under repair.
type Work struct {
	in    Input
	sc    scenario.Scenario
	steps hcledit.Steps
	notes []scenario.Assumption
	// edited holds the paths in which the reporter's own steps differ, by address.
	edited map[string][]string
	// guessed counts how many values have been made up for each argument so far.
	guessed map[spot]int
	// stands remembers the stand-in for each unresolved reference or literal id, so that it is the same everywhere.
	stands map[string]string
	// added holds the addresses of the blocks that repair added. recipes caches the recipe of each resource type.
	added   map[string]bool
	recipes map[string]*hcledit.Node
	// unfound holds the data sources that have failed in a run.
	unfound map[string]bool

	caveats scenario.Caveats
}

// spot identifies an argument of a block across all steps.
type spot struct{ address, path string }

func (s spot) String() string { return s.path + " of " + s.address }

// maxRounds limits how often the passes repeat. They repeat because an added parent can need parents of its own.
const maxRounds = 12

// New repairs what the schemas alone show to be missing. Its error names the line that is not HCL.
func New(in Input) (*Work, error) {
	w, err := open(in)
	if err != nil {
		return nil, err
	}
	w.strip()
	w.complete()
	return w, nil
}

func open(in Input) (*Work, error) {
	steps, err := hcledit.ParseSteps(in.Scenario)
	if err != nil {
		return nil, err
	}
	edited := map[string][]string{}
	for _, top := range steps.All().Body {
		if _, known := edited[top.Address()]; !known && top.Type() != "" {
			edited[top.Address()] = steps.Edited(top.Address())
		}
	}
	return &Work{
		in: in, sc: in.Scenario.Clone(), steps: steps, edited: edited,
		guessed: map[spot]int{}, stands: map[string]string{}, added: map[string]bool{}, recipes: map[string]*hcledit.Node{},
		unfound: map[string]bool{},
	}, nil
}

// complete runs the passes until none finds more to do.
func (w *Work) complete() {
	for range maxRounds {
		before := w.text()
		w.expandHoles()
		w.flattenRepetition()
		w.declareReferenced()
		w.createLookups()
		w.fillHoles()
		w.declareLiteralParents()
		w.addRequired()
		if w.text() == before {
			break
		}
	}
	w.alignScopes()
	w.putParentsFirst()
	w.addFiles()
	w.configureProvider()
}

func (w *Work) text() string {
	var all strings.Builder
	for _, file := range w.steps {
		all.WriteString(file.String())
	}
	return all.String()
}

// Scenario returns the scenario as repaired so far.
func (w *Work) Scenario() scenario.Scenario { return w.steps.Into(w.sc) }

// Assumptions lists each change made so far.
func (w *Work) Assumptions() []scenario.Assumption { return slices.Clone(w.notes) }

// Caveats says why a clean run of the scenario as repaired does not contradict the reporter.
func (w *Work) Caveats() scenario.Caveats {
	caveats := slices.Clone(w.caveats)
	if len(caveats) == 0 && len(w.notes) > 0 {
		caveats.Add(scenario.Altered, "The configuration had to be changed before it could run.")
	}
	return caveats
}

// madeUp notes that something which the symptom's resource may depend on was made up or left out.
func (w *Work) madeUp() {
	w.caveats.Add(scenario.MadeUp, "Parts of the configuration had to be made up or left out.")
}

// weaken notes that the symptom's own resource was changed to get past an error. That error may have been the bug, worded differently.
func (w *Work) weaken(f Fault) {
	w.caveats.Add(scenario.Weakened, "A setting was changed to get past an error: %s.", brief(f.text()))
}

func (w *Work) note(format string, args ...any) {
	note := scenario.Assumption{Stage: scenario.Repaired, Text: fmt.Sprintf(format, args...)}
	if !slices.Contains(w.notes, note) {
		w.notes = append(w.notes, note)
	}
}

// assume notes a guess about a block. If the symptom depends on that block, it also adds a caveat.
func (w *Work) assume(address, format string, args ...any) {
	if w.needed()[address] {
		w.madeUp()
	}
	if !w.added[address] {
		w.note(format, args...)
	}
}

// needed returns the symptom's blocks and all that they depend on.
func (w *Work) needed() map[string]bool { return w.steps.Needs(w.steps.Subjects(w.sc.Symptom)...) }

// isSubject reports whether a block has the symptom's type.
func (w *Work) isSubject(top *hcledit.Node) bool {
	return top.Type() != "" && (w.sc.Symptom.Address == "" || top.Type() == w.sc.Symptom.ResourceType())
}

// underTest reports whether the symptom names a path, or the steps differ in it.
func (w *Work) underTest(top *hcledit.Node, path string) bool {
	return (w.isSubject(top) && w.sc.Symptom.Names(path)) ||
		slices.ContainsFunc(w.edited[top.Address()], func(edited string) bool { return scenario.Overlap(edited, path) })
}

// pinned reports whether a path must stay: it is under test, or the report names it.
func (w *Work) pinned(top *hcledit.Node, path string) bool {
	return w.underTest(top, path) || (w.isSubject(top) && scenario.Symptom{Attributes: w.in.Named}.Names(path))
}

// provider returns the local name of the provider under test.
func (w *Work) provider() string { return scenario.ProviderName(w.sc.Provider) }

// inCloud reports whether a type's objects live in the cloud.
func (w *Work) inCloud(resourceType string) bool {
	return w.in.Cloud && hcledit.ProviderName(resourceType) == w.provider()
}

// configs returns the steps that have a configuration, which a cloud step need not have.
func (w *Work) configs() hcledit.Steps {
	var configs hcledit.Steps
	for i, file := range w.steps {
		if len(w.sc.Steps[i].Files) > 0 {
			configs = append(configs, file)
		}
	}
	return configs
}

// places returns the places of a spot in all steps.
func (w *Work) places(s spot) []hcledit.Place {
	var places []hcledit.Place
	for _, file := range w.steps {
		if top := file.Find(s.address); top != nil {
			places = append(places, slices.DeleteFunc(top.Inside(), func(p hcledit.Place) bool { return p.Path != s.path })...)
		}
	}
	return places
}

func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }

func join(prefix, name string) string { return strings.TrimPrefix(prefix+"."+name, ".") }

// brief shortens an expression for a sentence.
func brief(expr string) string { return prose.Clip(expr, 100) }
