package reported

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxConfigBytes bounds the work on one report. GitHub's limit for a post is a quarter of it.
const maxConfigBytes = 256 << 10

// maxExamples bounds the further configurations that are tried.
const maxExamples = 2

var (
	diffMark = regexp.MustCompile(`(?m)^[ \t]*[-+][ \t]*(?:[\w"]+ *(?:=|\{|")|\})`)
	// addition matches a sentence above a snippet that presents it as something that was added later.
	addition = regexp.MustCompile(`(?i)\b(add(s|ed|ing)?|append\w*|new (resource|block)s?)\b[^.]*:$`)
	elided   = regexp.MustCompile(`(?m)^[ \t#/]*` + ellipsis)
)

// assemble joins the snippets into versions of one configuration. A snippet that
// declares a block again, or is said to be added, begins the next version.
func (d *drafter) assemble() {
	d.versions = []config{""}
	size, adding := 0, false
	for _, s := range d.Snippets {
		if s.Role != report.Reproduction {
			continue
		}
		if size += len(s.Text); size > maxConfigBytes || len(d.versions)+len(d.examples) > maxCandidates {
			d.caveats.Add(scenario.Cut, "The thread has more configuration than can be tried, so the rest was left out.")
			break
		}
		before, after := sides(s.Text)
		if before != after {
			d.merge(d.mend(before), false)
			d.note("The configuration is a diff: its `-` lines were read as the form before the edit, and its `+` lines as the form after.")
		}
		next, partial := d.mend(after), elided.MatchString(after)
		added := addition.MatchString(s.Lead) && d.Steps.Edited
		if added && partial && !d.redeclares(next) {
			d.merge(emptied(next), false)
		}
		again := d.redeclares(next)
		if again || added && !adding && d.config() != "" {
			d.versions = append(d.versions, d.config())
			adding = added
		}
		d.merge(next, partial)
		switch n := len(d.versions) - 1; {
		case again && !d.Steps.Edited && (d.Upgrade == "" || !s.Earlier && !s.Later):
			d.versions, d.examples = d.versions[:n], append(d.examples, d.versions[n])
		case again && s.Earlier:
			d.versions[n-1], d.versions[n] = d.versions[n], d.versions[n-1]
		}
	}
	d.takeComments()
	d.takeModuleInputs()
	d.placeArguments()
	if len(d.Variables) > 0 {
		d.setVariables(d.mend("locals {\n" + assignments(d.Variables) + "}\n"))
	}
	if indexOfType(d.config().addresses(), d.Symptom.ResourceType()) < 0 {
		d.rebuild()
	}
}

// takeComments keeps the configurations in comments as further examples, such as a corrected or a smaller one. It does so only if the
// symptom has a signature or attributes, since another bug could otherwise be mistaken for it.
func (d *drafter) takeComments() {
	if d.Symptom.Signature == "" && len(d.Symptom.Attributes) == 0 {
		return
	}
	for _, s := range d.Snippets {
		declares := indexOfType(s.Blocks, d.Symptom.ResourceType()) >= 0
		if s.Role == report.Aside && s.Place.Post > 0 && declares && len(d.examples) < maxExamples && len(s.Text) < maxConfigBytes/16 {
			d.examples = append(d.examples, (&drafter{}).mend(s.Text))
		}
	}
}

// sides returns the text before and after the change if a snippet is written as a diff, and otherwise the same text twice.
func sides(text string) (before, after string) {
	if !diffMark.MatchString(text) || parses(text) {
		return text, text
	}
	var was, is strings.Builder
	for line := range strings.Lines(text) {
		switch bare := strings.TrimLeft(line, " \t"); {
		case strings.HasPrefix(bare, "-") && !strings.HasPrefix(bare, "--"):
			was.WriteString(" " + bare[1:])
		case strings.HasPrefix(bare, "+"):
			is.WriteString(" " + bare[1:])
		default:
			was.WriteString(line)
			is.WriteString(line)
		}
	}
	return was.String(), is.String()
}

// single reports whether a configuration can hold a block of that address only once.
func single(address string) bool {
	return strings.Contains(address, ".") && !strings.HasPrefix(address, "provider.") && !strings.HasPrefix(address, "local.")
}

func (d *drafter) redeclares(next config) bool {
	known := d.config().addresses()
	return slices.ContainsFunc(next.addresses(), func(address string) bool {
		return single(address) && !strings.HasPrefix(address, "var.") && slices.Contains(known, address)
	})
}

func emptied(c config) config {
	var text strings.Builder
	for _, b := range c.blocks() {
		text.WriteString(string(c[b.Start:b.Inner]) + "\n}\n")
	}
	return config(text.String())
}

// merge adds a snippet's blocks to the last version, replacing those that it has. If partial is set, only the arguments shown change.
func (d *drafter) merge(next config, partial bool) {
	c := d.config()
	known := c.addresses()
	for _, b := range slices.Backward(next.blocks()) {
		address := b.Address()
		if !slices.Contains(known, address) && address != "locals" {
			continue
		}
		switch old := c.block(address); {
		case address == "locals":
			for _, local := range b.Body {
				c = c.set(address, local.Name, "")
			}
			continue
		case slices.Contains([]string{"import", "moved", "removed"}, address):
			continue
		case partial:
			c = overlay(c, address, next)
		default:
			c = c.splice(old.Start, old.End, next.text(b))
		}
		next = next.remove(b)
	}
	if len(next.blocks()) > 0 {
		c = config(strings.TrimLeft(string(c)+"\n"+string(next), "\n"))
	}
	d.versions[len(d.versions)-1] = c
}

// overlay copies the arguments and nested blocks that another configuration gives an address.
func overlay(c config, address string, from config) config {
	for _, s := range from.sites(address) {
		if s.owner != address || strings.Contains(s.path, ".") {
			continue
		}
		if !s.IsBlock() {
			c = c.set(address, s.path, s.Expr)
		} else {
			c = c.set(address, s.path, "").add(address, "", from.text(s.Node))
		}
	}
	return c
}

// placeArguments uses the snippets that are arguments with no block around them. They become the values of variables, the body of the
// report's resource, or an edit to that resource.
func (d *drafter) placeArguments() {
	for _, s := range d.Snippets {
		if s.Role != report.Arguments || len(d.Resources) == 0 || len(s.Text) > maxConfigBytes/16 {
			continue
		}
		address := d.config().resolve(d.Resources[0] + ".example")
		before, after := sides(s.Text)
		wrap := func(body string) config { return d.mend(header(address) + " {\n" + body + "}\n") }
		switch c := d.config(); {
		case d.setVariables(wrap(after)):
		case c.block(address) == nil:
			d.merge(wrap(before), false)
			d.note("Arguments with no block around them were put into `%s`.", address)
			if before == after {
				break
			}
			fallthrough
		case d.Steps.Edited || before != after:
			if before != after {
				d.merge(wrap(before), true)
			}
			d.versions = append(d.versions, d.config())
			d.merge(wrap(after), true)
		}
	}
}

func header(address string) string {
	parts := strings.Split(address, ".")
	if len(parts) == 2 {
		parts = append([]string{"resource"}, parts...)
	}
	return parts[0] + ` "` + strings.Join(parts[1:], `" "`) + `"`
}
