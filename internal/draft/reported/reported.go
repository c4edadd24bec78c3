// Package reported drafts scenarios from the configuration and the steps that a reporter gives.
// It mends what can be mended in the text alone.
package reported

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxCandidates limits the cost of one report, since each candidate is repaired and run.
const maxCandidates = 6

// Candidates returns the scenarios that the report could mean, the likeliest
// first. builds are the provider's available versions, and may be nil. If there are no candidates, Missing says why.
func Candidates(f report.Report, builds []string) []draft.Sketch {
	if f.NotABug != "" || f.Provider == "" || f.Symptom.Kind == "" {
		return nil
	}
	d := newDrafter(f, builds)
	if !d.runnable() {
		return nil
	}
	stories := d.stories()
	slices.SortStableFunc(stories, func(a, b story) int { return cmp.Compare(b.weight, a.weight) })
	var candidates []draft.Sketch
	seen, values := map[string]bool{}, d.values()
	d.doubt()
	for _, s := range stories {
		c := d.candidate(s, values)
		if hash := c.Scenario.Hash(); !seen[hash] && c.Scenario.Validate() == nil && len(candidates) < maxCandidates {
			seen[hash] = true
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// Config returns the configuration as the report shows it last, with its text mended.
func Config(f report.Report) string { return string(newDrafter(f, nil).config()) }

// drafter holds what all of a report's candidates share.
type drafter struct {
	report.Report
	builds []string
	// versions are the forms in which the report shows its configuration, in order.
	versions []config
	// examples are further configurations in the thread that are not the result of an edit.
	examples []config
	// rebuilt is set where the configuration is not the reporter's own text.
	rebuilt bool
	notes   []string
	caveats scenario.Caveats
}

func newDrafter(f report.Report, builds []string) *drafter {
	d := &drafter{Report: f, builds: builds}
	d.assemble()
	d.aim()
	return d
}

// config returns the configuration as the report shows it last.
func (d *drafter) config() config { return d.versions[len(d.versions)-1] }

func (d *drafter) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}

// runnable reports whether the configuration uses the provider at all.
func (d *drafter) runnable() bool {
	name := scenario.ProviderName(d.Provider)
	return slices.ContainsFunc(d.versions, func(c config) bool {
		return slices.ContainsFunc(c.addresses(), d.owns) || strings.Contains(string(c), "provider::"+name+"::")
	})
}

func (d *drafter) owns(address string) bool {
	return scenario.Owns(d.Provider, scenario.ResourceType(address))
}

// aim points the symptom at a block that the configuration declares. If a pasted failure or plan named the resource, its type is kept,
// because the same symptom on another type would be another bug.
func (d *drafter) aim() {
	declared := d.config().addresses()
	if slices.Contains(declared, d.Symptom.Address) {
		return
	}
	types := []string{scenario.ResourceType(d.Symptom.Address)}
	if !strings.Contains(d.Symptom.Address, ".") {
		types = append(types, d.Resources...)
	}
	for _, typ := range types {
		if i := indexOfType(declared, typ); i >= 0 {
			d.Symptom.Address = declared[i]
			return
		}
	}
}

func (d *drafter) candidate(s story, values map[string]map[string]string) draft.Sketch {
	c := draft.Sketch{Values: values}
	c.Scenario = scenario.Scenario{Format: scenario.Format, Provider: d.Provider, Symptom: d.Symptom}
	c.Origin, c.Caveats = scenario.Origin{By: scenario.ByReporter}, d.caveats
	if s.guessed {
		c.Caveats.Add(scenario.Guessed, "The steps that bring the symptom about had to be guessed.")
	}
	c.Scenario.Symptom.Kind = cmp.Or(s.kind, d.Symptom.Kind)
	tree, treeNotes := d.tree()
	for _, step := range s.steps {
		step.Folders, step.Links = tree.Folders, tree.Links
		step = step.Clone()
		maps.Copy(step.Files, tree.Files)
		c.Scenario.Steps = append(c.Scenario.Steps, step)
	}
	if len(d.notes)+len(treeNotes) > 0 {
		c.Caveats.Add(scenario.Altered, "The report's configuration and files could not be taken as they stand.")
	}
	for _, text := range slices.Concat(d.notes, treeNotes, s.notes) {
		c.Assumptions = append(c.Assumptions, scenario.Assumption{Stage: scenario.Drafted, Text: text})
	}
	return c
}
