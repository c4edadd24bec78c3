package reported

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// foreignID matches an id that was left out or redacted.
var foreignID = regexp.MustCompile(`(?i)^$|^[<$]|\$\{|\.\.\.|xxx|\*\*\*|redacted`)

// imports returns the stories that use the import command. If the report also upgrades, some of them import with the older release.
func (d *drafter) imports() []story {
	c, kind := d.config(), d.Symptom.Kind
	if len(d.Imports) == 0 || kind == scenario.IgnoredChange {
		return nil
	}
	var notes []string
	for _, b := range slices.Backward(c.blocks()) {
		if b.Name == "import" {
			c, notes = c.remove(b), []string{"The `import` blocks were replaced by the `import` command."}
		}
	}
	for _, target := range d.Imports {
		address := d.imported(c, target)
		if one := c.set(address, "count", "").set(address, "for_each", ""); one != c {
			c, notes = one, append(notes, fmt.Sprintf("`%s` was made a single instance, so that an import can name it.", address))
		}
	}
	if kind == scenario.PerpetualDiff {
		kind = d.diffKind()
	}
	var stories []story
	for _, s := range d.importSteps(c) {
		s.kind, s.weight, s.steps = kind, statedImport, append(s.steps, d.last(kind, c))
		s.notes, s.guessed = slices.Concat(notes, s.notes), s.guessed || len(notes) > 0
		stories = append(stories, s)
		if older := d.olderBuilds(); d.UpgradeFrom != "" && len(older) > 0 {
			s.steps, s.notes = slices.Clone(s.steps), append(slices.Clone(s.notes), older[0].note)
			for i := range s.steps[:len(s.steps)-1] {
				s.steps[i].ProviderVersion = scenario.Pin(older[0].version)
			}
			if s.weight--; d.Upgrade == report.UpgradeNeeded {
				s.weight = statedUpgrade + 1
			}
			stories = append(stories, s)
		}
	}
	return stories
}

// imported returns the block that an import is for.
func (d *drafter) imported(c config, target scenario.ImportTarget) string {
	if address := c.resolve(target.Address); c.block(address) != nil {
		return address
	}
	return d.Symptom.Address
}

// importSteps returns the ways to get the report's objects into the state by import.
func (d *drafter) importSteps(c config) []story {
	var addresses []string
	importing := step(scenario.Import, c)
	for _, target := range d.Imports {
		address := d.imported(c, target)
		if slices.Contains(addresses, address) {
			continue
		}
		// An id from the reporter's cloud does not exist in ours, so it cannot be used.
		if addresses = append(addresses, address); !foreignID.MatchString(target.ID) && !report.IsCloud(d.Provider) {
			importing.Imports = append(importing.Imports, scenario.ImportTarget{Address: address, ID: target.ID})
		}
	}
	if len(importing.Imports) > 0 {
		return []story{{steps: []scenario.Step{importing}}}
	}
	// A resource that exists only in the state, such as a random password, is often imported by its result and not by its id.
	attributes := []string{"result", "id"}
	if report.IsCloud(d.Provider) {
		attributes = attributes[1:]
	}
	var stories []story
	for _, attribute := range attributes {
		importing.Imports = nil
		for _, address := range addresses {
			importing.Imports = append(importing.Imports, scenario.ImportTarget{Address: address, ID: "${" + address + "." + attribute + "}"})
		}
		note := fmt.Sprintf("The object to import is first created from the same configuration, then forgotten, then imported by its `%s`.",
			attribute)
		stories = append(stories, story{steps: []scenario.Step{step(scenario.Apply, c), importing}, guessed: true, notes: []string{note}})
	}
	return stories
}
