package reported

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// doubts lists the signs that the reporter ran something other than what the report shows.
// A sign has the kind Guessed if the configuration as shown then probably lacks the bug on every version.
var doubts = []struct {
	kind  scenario.CaveatKind
	text  string
	holds func(*drafter) bool
}{
	{scenario.Guessed, "The prose gives an argument another value than the configuration does.", (*drafter).contradicted},
	{scenario.Guessed, "The report speaks of values past a limit, which the configuration may not reach.",
		func(d *drafter) bool { return d.Circumstances.Threshold }},
	{scenario.Guessed, "The module's variables had their defaults, and its caller may give other values.",
		func(d *drafter) bool { return d.inModule() && d.uses("var.") }},
	{scenario.Guessed, "The configuration depends on the workspace, and ran in the default one.",
		func(d *drafter) bool { return d.uses("terraform.workspace") }},
	{scenario.Guessed, "The report has no block for the resource, so one had to be written.", func(d *drafter) bool { return d.rebuilt }},
	{scenario.Guessed, "Something changed outside Terraform, or time had to pass.", func(d *drafter) bool { return d.Steps.Outside }},
	{scenario.Guessed, "The assertion is our reading of a value that the reporter saw, perhaps by chance.", (*drafter).assertionIsRead},
	{scenario.Guessed, "A `removed` block names something that no step creates.", (*drafter).removesNothing},
	{scenario.OtherConfig, "The report shows only a part of the configuration.", (*drafter).abridged},
	{scenario.OtherConfig, "The thread shows more configurations than this one.", func(d *drafter) bool { return len(d.examples) > 0 }},
	{scenario.OtherConfig, "The variables had their defaults, and the reporter may have given other values.",
		func(d *drafter) bool { return d.uses("var.") }},
	{scenario.OtherSystem, "It ran on Linux, and the report speaks of another system.",
		func(d *drafter) bool { return d.Circumstances.Platform }},
	{scenario.OtherSystem, "It uses what the reporter's server already holds, and this one starts empty.", (*drafter).borrows},
	{scenario.OtherConfig, "The pasted error comes from a longer configuration than the report shows.", (*drafter).excerpted},
}

func (d *drafter) doubt() {
	for _, row := range doubts {
		if row.holds(d) {
			d.caveats.Add(row.kind, "%s", row.text)
		}
	}
	for _, what := range d.Unread {
		d.caveats.Add(scenario.Cut, "The thread is too long, so %s went unread.", what)
	}
}

func (d *drafter) assertionIsRead() bool {
	return d.AssertionIsRead() && strings.Contains(d.Symptom.Assertion, " != ")
}

func (d *drafter) removesNothing() bool {
	return len(d.versions) == 1 && d.config().block("removed") != nil
}

func (d *drafter) uses(reference string) bool { return strings.Contains(string(d.config()), reference) }

func (d *drafter) contradicted() bool {
	c := d.config()
	return slices.ContainsFunc(c.sites(""), func(s site) bool {
		said := d.Settings[s.path]
		edited := slices.ContainsFunc(d.Edits, func(e report.Edit) bool { return e.Name == s.path })
		return said != "" && !edited && s.owner == d.Symptom.Address && s.literal() && !sameValue(s.Expr, said)
	})
}

func (d *drafter) borrows() bool {
	file := d.config().tree()
	return slices.ContainsFunc(file.Addresses(), func(address string) bool { return provider.Of(d.Provider).Borrowed(file, address) })
}

func (d *drafter) abridged() bool {
	return d.Circumstances.Abridged || slices.ContainsFunc(d.Snippets, func(s report.Snippet) bool {
		return s.Role == report.Reproduction && elided.MatchString(s.Text)
	})
}

func (d *drafter) inModule() bool {
	return d.config().callsModule() || slices.ContainsFunc(d.Pasted, func(p report.Pasted) bool { return strings.Contains(p.Text, "module.") })
}

func (d *drafter) excerpted() bool {
	// settings allows for the lines of the terraform and provider blocks, which reports often leave out.
	const settings = 20
	lines := strings.Count(string(d.config()), "\n") + settings
	return slices.ContainsFunc(d.Pasted, func(p report.Pasted) bool {
		return slices.ContainsFunc(tfoutput.Diagnostics(p.Text), func(pasted record.Diagnostic) bool { return pasted.Line > lines })
	})
}
