package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// edited is an argument or nested block that differs between two steps.
type edited struct {
	address, path string
	// before and after are the argument's expressions, one for each of its occurrences.
	before, after []string
	// ignored marks one that the resource's lifecycle tells the engine to ignore.
	ignored bool
}

// edit compares the symptom's managed resources in the judged step with the step before.
func (t trial) edit() ([]edited, error) {
	before, err := hcledit.ParseFiles(t.run.Steps[t.at-1].Files)
	if err != nil {
		return nil, err
	}
	after, err := hcledit.ParseFiles(t.run.Steps[t.at].Files)
	if err != nil {
		return nil, err
	}
	var edits []edited
	for _, now := range after.Body {
		was := before.Find(now.Address())
		if now.Name != "resource" || !t.concerns(now.Type()) || was == nil {
			continue
		}
		earlier, later := before.Settings(was), after.Settings(now)
		for _, path := range hcledit.Differences(earlier, later) {
			edits = append(edits, edited{address: now.Address(), path: path, before: earlier[path], after: later[path], ignored: ignores(now, path)})
		}
	}
	return edits, nil
}

func ignores(block *hcledit.Node, path string) bool {
	expr := block.Child("lifecycle").Get("ignore_changes")
	elements, _ := hcledit.Elements(expr)
	return expr == "all" || slices.ContainsFunc(elements, func(e string) bool {
		return scenario.Overlap(strings.Trim(index.ReplaceAllString(e, ""), `"`), path)
	})
}

// editedInput returns an input that the judged step changed and that the symptom's attributes may depend on, or "". It is a file, or
// another block that the plan changes too.
func (t trial) editedInput(seen scenario.Symptom, changes []record.Change) string {
	was, is := t.run.Steps[t.at-1].Files, t.run.Steps[t.at].Files
	for _, name := range slices.Sorted(maps.Keys(is)) {
		if !scenario.IsConfig(name) && was[name] != is[name] {
			return name
		}
	}
	before, _ := hcledit.ParseFiles(was) // edit has parsed both
	after, _ := hcledit.ParseFiles(is)
	for _, address := range slices.Sorted(maps.Keys(inputs(after, seen))) {
		planned := strings.HasPrefix(address, "data.") || slices.ContainsFunc(changes, func(c record.Change) bool {
			return scenario.BlockAddress(c.Address) == address
		})
		if planned && after.Find(address).Type() != "" && len(hcledit.Steps{before, after}.Edited(address)) > 0 {
			return address
		}
	}
	return ""
}

// inputs returns all that the symptom's attributes refer to, directly or not.
func inputs(config *hcledit.Node, symptom scenario.Symptom) map[string]bool {
	var roots []string
	if block := config.Find(symptom.Address); block != nil {
		for _, p := range block.Inside() {
			if symptom.Names(p.Path) {
				for _, ref := range p.Node.Refs() {
					roots = append(roots, ref.Address)
				}
			}
		}
	}
	return config.Needs(roots...)
}

// restless returns a sentence if a block calls a function such as timestamp(), which alone can explain a diff. Otherwise it returns "".
func (t trial) restless(address string) string {
	config, err := hcledit.ParseFiles(t.run.Steps[t.at].Files)
	if err != nil || config.Find(scenario.BlockAddress(address)) == nil {
		return ""
	}
	for _, p := range config.Find(scenario.BlockAddress(address)).Inside() {
		for _, call := range hcledit.Calls(config.Inline(p.Node.Expr)) {
			if slices.Contains([]string{"timestamp", "plantimestamp", "uuid", "bcrypt"}, call.Name) {
				return fmt.Sprintf(" Its %s calls %s(), which gives a new value on every run.", p.Path, call.Name)
			}
		}
	}
	return ""
}
