package reported

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// doubts lists the signs that the reporter ran something other than what the report shows.
// A clean run then does not contradict them. The first row that holds gives the reason.
var doubts = []struct {
	// grave is set where the configuration as shown probably lacks the bug on every version.
	grave  bool
	reason string
	holds  func(*drafter) bool
}{
	{true, "the prose gives an argument another value than the configuration does.", (*drafter).contradicted},
	{true, "the report speaks of values past a limit, which the configuration may not reach.", func(d *drafter) bool { return d.Circumstances.Threshold }},
	{true, "the module's variables had their defaults, and its caller may give other values.", func(d *drafter) bool { return d.inModule() && d.uses("var.") }},
	{true, "the configuration depends on the workspace, and ran in the default one.", func(d *drafter) bool { return d.uses("terraform.workspace") }},
	{false, "the report shows only a part of the configuration.", (*drafter).abridged},
	{false, "the thread shows more configurations than this one.", func(d *drafter) bool { return len(d.examples) > 0 }},
	{false, "the variables had their defaults, and the reporter may have given other values.", func(d *drafter) bool { return d.uses("var.") }},
	{false, "it ran on Linux, and the report speaks of another system.", func(d *drafter) bool { return d.Circumstances.Platform }},
	{false, "the pasted error comes from a longer configuration than the report shows.", (*drafter).excerpted},
}

func (d *drafter) doubt() (reason string, grave bool) {
	for _, row := range doubts {
		if row.holds(d) {
			return row.reason, row.grave
		}
	}
	return "", false
}

func (d *drafter) uses(reference string) bool { return strings.Contains(string(d.config()), reference) }

func (d *drafter) contradicted() bool {
	c := d.config()
	return slices.ContainsFunc(c.sites(""), func(s site) bool {
		said := d.Settings[s.path]
		edited := slices.ContainsFunc(d.Edits, func(e report.Edit) bool { return e.Name == s.path })
		return said != "" && !edited && s.owner == d.Symptom.Address && s.value != nil && len(s.value.Variables()) == 0 && !sameValue(c.text(s.value.Range()), said)
	})
}

func (d *drafter) abridged() bool {
	return d.Circumstances.Abridged || slices.ContainsFunc(d.Snippets, func(s report.Snippet) bool { return s.Role == report.Reproduction && elided.MatchString(s.Text) })
}

func (d *drafter) inModule() bool {
	return slices.ContainsFunc(d.config().addresses(), func(address string) bool { return strings.HasPrefix(address, "module.") }) ||
		slices.ContainsFunc(d.Pasted, func(p report.Pasted) bool { return strings.Contains(p.Text, "module.") })
}

func (d *drafter) excerpted() bool {
	// settings is room for the terraform and provider blocks, which reports leave out.
	const settings = 20
	lines := strings.Count(string(d.config()), "\n") + settings
	return slices.ContainsFunc(d.Pasted, func(p report.Pasted) bool {
		return slices.ContainsFunc(tfoutput.Diagnostics(p.Text), func(pasted record.Diagnostic) bool { return pasted.Line > lines })
	})
}
