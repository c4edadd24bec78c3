package reported

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// config is HCL text that parses. Edits are splices, so comments and layout stay.
type config string

// maxNesting keeps the parser's recursion and its error recovery cheap.
const maxNesting = 100

func parse(text string) (*hclsyntax.Body, hcl.Diagnostics) {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			depth = max(0, depth-1)
		}
		if depth > maxNesting {
			return &hclsyntax.Body{}, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Nested too deeply"}}
		}
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), scenario.MainFile, hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	return body, diagnostics
}

func parses(text string) bool {
	_, diagnostics := parse(text)
	return !diagnostics.HasErrors()
}

func isExpression(text string) bool { return parses("a = " + text + "\n") }

func (c config) blocks() hclsyntax.Blocks {
	body, _ := parse(string(c))
	return body.Blocks
}

func (c config) formatted() string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(c)))) + "\n"
}

func addressOf(b *hclsyntax.Block) string {
	prefix := map[string]string{"resource": "", "variable": "var."}
	if p, ok := prefix[b.Type]; ok {
		return p + strings.Join(b.Labels, ".")
	}
	return strings.Join(append([]string{b.Type}, b.Labels...), ".")
}

func (c config) addresses() []string {
	var addresses []string
	for _, b := range c.blocks() {
		addresses = append(addresses, addressOf(b))
	}
	return addresses
}

func (c config) block(address string) *hclsyntax.Block {
	for _, b := range c.blocks() {
		if addressOf(b) == address {
			return b
		}
	}
	return nil
}

// resolve maps an address in pasted output to the configuration's, which may have another name.
func (c config) resolve(address string) string {
	declared := c.addresses()
	if i := slices.IndexFunc(declared, func(a string) bool { return scenario.ResourceType(a) == scenario.ResourceType(address) }); i >= 0 && !slices.Contains(declared, address) {
		return declared[i]
	}
	return address
}

func (c config) text(r hcl.Range) string { return string(c[r.Start.Byte:r.End.Byte]) }

// splice returns c unchanged where the result would not parse.
func (c config) splice(from, to int, text string) config {
	if edited := string(c[:from]) + text + string(c[to:]); parses(edited) {
		return config(edited)
	}
	return c
}

func (c config) replace(r hcl.Range, text string) config {
	return c.splice(r.Start.Byte, r.End.Byte, text)
}

// remove takes a range out with its line, where it has the line to itself.
func (c config) remove(r hcl.Range) config {
	from, to := r.Start.Byte, r.End.Byte
	before := strings.TrimRight(string(c[:from]), " \t")
	rest := strings.TrimLeft(string(c[to:]), " \t,")
	if strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//") {
		rest = rest[max(0, strings.IndexByte(rest, '\n')):]
	}
	if strings.HasSuffix(before, "\n") && strings.HasPrefix(rest, "\n") {
		from, rest = len(before), rest[1:]
	}
	return c.splice(from, len(c)-len(rest), "")
}

// insert adds lines at the end of a block, which is opened up if it stands on one line.
func (c config) insert(b *hclsyntax.Block, lines string) config {
	from, to := b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte
	inside := strings.TrimRight(string(c[from:to]), " \t\n")
	if !strings.Contains(inside, "\n") && inside != "" {
		inside = "\n" + inside
	}
	return c.splice(from, to, inside+"\n"+lines+"\n")
}
