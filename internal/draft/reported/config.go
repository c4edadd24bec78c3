package reported

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// config is HCL text that parses. Edits are splices, so comments and layout stay.
type config string

func parses(text string) bool {
	_, err := hcledit.Parse(text)
	return err == nil
}

// tree returns the configuration's nodes. Their offsets hold until the next edit.
func (c config) tree() *hcledit.Node {
	if file, err := hcledit.Parse(string(c)); err == nil {
		return file
	}
	return &hcledit.Node{}
}

func (c config) blocks() []*hcledit.Node {
	return slices.DeleteFunc(c.tree().Body, func(n *hcledit.Node) bool { return !n.IsBlock() })
}

func (c config) addresses() []string { return c.tree().Addresses() }

func (c config) block(address string) *hcledit.Node { return c.tree().Find(address) }

func (c config) text(n *hcledit.Node) string { return string(c[n.Start:n.End]) }

func isExpression(text string) bool { return parses("a = " + text + "\n") }

func (c config) formatted() string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(c)))) + "\n"
}

// resolve maps an address in pasted output to the configuration's, which may have another name.
func (c config) resolve(address string) string {
	declared := c.addresses()
	if i := indexOfType(declared, scenario.ResourceType(address)); i >= 0 && !slices.Contains(declared, address) {
		return declared[i]
	}
	return address
}

// indexOfType returns the index of the first address that has a resource type, or -1.
func indexOfType(addresses []string, resourceType string) int {
	return slices.IndexFunc(addresses, func(address string) bool { return scenario.ResourceType(address) == resourceType })
}

func (c config) callsModule() bool {
	return slices.ContainsFunc(c.addresses(), func(address string) bool { return strings.HasPrefix(address, "module.") })
}

// splice replaces the text between two offsets. It returns c unchanged if the result would not parse.
func (c config) splice(from, to int, text string) config {
	if edited := string(c[:from]) + text + string(c[to:]); parses(edited) {
		return config(edited)
	}
	return c
}

// assign gives an argument another expression.
func (c config) assign(n *hcledit.Node, expr string) config { return c.splice(n.Inner, n.End, expr) }

// remove takes a node out with its line, where it has the line to itself.
func (c config) remove(n *hcledit.Node) config {
	from := n.Start
	before := strings.TrimRight(string(c[:from]), " \t")
	rest := strings.TrimLeft(string(c[n.End:]), " \t,")
	if strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//") {
		rest = rest[max(0, strings.IndexByte(rest, '\n')):]
	}
	if strings.HasSuffix(before, "\n") && strings.HasPrefix(rest, "\n") {
		from, rest = len(before), rest[1:]
	}
	return c.splice(from, len(c)-len(rest), "")
}

// insert adds lines at the end of a block, which is opened up if it stands on one line.
func (c config) insert(block *hcledit.Node, lines string) config {
	inside := strings.TrimRight(string(c[block.Inner:block.End-1]), " \t\n")
	if !strings.Contains(inside, "\n") && inside != "" {
		inside = "\n" + inside
	}
	return c.splice(block.Inner, block.End-1, inside+"\n"+lines+"\n")
}
