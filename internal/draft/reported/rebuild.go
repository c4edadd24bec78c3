package reported

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// rebuild writes the report's resource where no snippet declares it: from a
// pasted plan, else from a state dump, else from the prose.
func (d *drafter) rebuild() {
	typ := scenario.ResourceType(d.Symptom.Address)
	i := slices.IndexFunc(d.Changes, func(c report.Change) bool {
		return scenario.ResourceType(c.Address) == typ && strings.Contains(c.Address, ".") && body(c.Diffs, planned) != ""
	})
	var text config
	if i >= 0 && d.owns(typ) {
		c := d.Changes[i]
		text = d.mend(header(c.Address) + " {\n" + body(c.Diffs, planned) + "}\n")
		d.note("The report has no block for `%s`, so one was written from its pasted plan. Values that the plan hides are missing.", c.Address)
	} else if i = slices.IndexFunc(d.Snippets, func(s report.Snippet) bool {
		return s.Role == report.StateDump && indexOfType(s.Blocks, typ) >= 0
	}); i >= 0 {
		text = d.mend(stored.ReplaceAllString(d.Snippets[i].Text, ""))
		d.note("The report has no block for `%s`, so its state dump was used as one.", typ)
	}
	if text == "" && len(d.Settings) > 0 && d.owns(typ) && !d.runnable() {
		text = d.mend(header(named(d.Symptom.Address)) + " {\n" + assignments(d.Settings) + "}\n")
		d.note("The report has no block for `%s`, so one was written from the values in its prose.", typ)
	}
	// The engine starts a provider only if something uses it.
	if text == "" && d.Symptom.Kind.IsFailure() && !d.runnable() && d.config().block("provider."+scenario.ProviderName(d.Provider)) != nil {
		if plainest := provider.Of(d.Provider).Plainest; plainest != "" && d.aboutProviderBlock() {
			d.Symptom.Address, text = "", config(header(named(plainest))+" {\n}\n")
			d.note("The report shows only the provider's block, so a `%s` was added to use it.", plainest)
		}
	}
	if text == "" || d.redeclares(text) {
		return
	}
	d.rebuilt = true
	for i, c := range d.versions {
		d.versions[i] = c + "\n" + text
	}
}

// aboutProviderBlock reports whether the report names no resource, or else a setting of the provider's block.
func (d *drafter) aboutProviderBlock() bool {
	owner := "provider." + scenario.ProviderName(d.Provider)
	return d.Symptom.Address == "" || slices.ContainsFunc(d.config().block(owner).Inside(), func(p hcledit.Place) bool {
		return slices.Contains(d.Named, p.Node.Name)
	})
}

func assignments(values map[string]string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text.WriteString(name + " = " + values[name] + "\n")
	}
	return text.String()
}

// named makes an address of a bare type.
func named(address string) string {
	if strings.Contains(address, ".") {
		return address
	}
	return address + ".example"
}

// stored matches the lines of a state dump that no configuration can have.
var stored = regexp.MustCompile(`(?m)^(?: {2,4}(?:id|arn|tags_all) +=.*"|.*= \(sensitive value\))\n`)

// side returns the old or the new value of a diff, and whether the argument is present on that side.
type side func(report.Diff) (value string, present bool)

func planned(d report.Diff) (string, bool) { return d.After, d.Mark != "-" }
func prior(d report.Diff) (string, bool)   { return d.Before, d.Mark != "+" }

// body writes one side of a plan's diffs as arguments and nested blocks.
func body(diffs []report.Diff, pick side) string {
	var text strings.Builder
	for _, d := range diffs {
		switch value, present := pick(d); {
		case !present, d.Name == "id", d.Name == "tags_all":
		case d.Block:
			text.WriteString(d.Name + " {\n" + body(d.Inside, pick) + "}\n")
		case value != "" && (!d.Unknown || d.Mark != "~") && isExpression(value):
			text.WriteString(d.Name + " = " + value + "\n")
		}
	}
	return text.String()
}
