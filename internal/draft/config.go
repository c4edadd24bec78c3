package draft

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/facts"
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
	if i := slices.IndexFunc(declared, func(a string) bool { return facts.TypeOf(a) == facts.TypeOf(address) }); i >= 0 && !slices.Contains(declared, address) {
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

// site is an argument, a nested block or a key of a map.
type site struct {
	owner, path string
	whole       hcl.Range
	// Exactly one of value and block is set.
	value hclsyntax.Expression
	block *hclsyntax.Block
}

// sites returns all sites in order, those of the first address before the others.
func (c config) sites(first string) []site {
	var all []site
	for _, b := range c.blocks() {
		if b.Type == "terraform" || b.Type == "provider" || b.Type == "output" {
			continue
		}
		if found := bodySites(addressOf(b), "", b.Body); addressOf(b) == first {
			all = append(found, all...)
		} else {
			all = append(all, found...)
		}
	}
	return all
}

func bodySites(owner, prefix string, body *hclsyntax.Body) []site {
	var all []site
	for name, a := range body.Attributes {
		all = append(all, site{owner: owner, path: prefix + name, whole: a.SrcRange, value: a.Expr})
		_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
				for _, item := range object.Items {
					if key := keyOf(item); key != "" {
						all = append(all, site{owner: owner, path: prefix + name + "." + key, whole: hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()), value: item.ValueExpr})
					}
				}
			}
			return nil
		})
	}
	for _, b := range body.Blocks {
		name := b.Type
		if name == "dynamic" && len(b.Labels) == 1 {
			name = b.Labels[0]
		}
		if name == "content" && len(b.Labels) == 0 && body.Attributes["for_each"] != nil && prefix != "" {
			all = append(all, bodySites(owner, prefix, b.Body)...)
			continue
		}
		all = append(all, site{owner: owner, path: prefix + name, whole: b.Range(), block: b})
		all = append(all, bodySites(owner, prefix+name+".", b.Body)...)
	}
	slices.SortStableFunc(all, func(a, b site) int { return a.whole.Start.Byte - b.whole.Start.Byte })
	return all
}

// keyOf returns a key that is a word or a plain string, else "". It evaluates nothing else: the text is a stranger's.
func keyOf(item hclsyntax.ObjectConsItem) string {
	if key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok {
		if quoted, ok := key.Wrapped.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
			text, _ := quoted.Value(nil)
			return text.AsString()
		}
	}
	return hcl.ExprAsKeyword(item.KeyExpr)
}

// find returns the site with that path, or else with that tail, in the owner or else anywhere.
func (c config) find(owner, path string) (site, bool) {
	var best site
	rank := 0
	for _, s := range c.sites(owner) {
		score := 0
		if s.path == path {
			score = 2
		} else if strings.HasSuffix(s.path, "."+path) {
			score = 1
		}
		if score > 0 && s.owner == owner {
			score += 2
		}
		if score > rank {
			best, rank = s, score
		}
	}
	return best, rank > 0
}

// set gives an owner's argument a value, or with none removes it. A missing
// nested block on the way is added.
func (c config) set(owner, path, value string) config {
	for _, s := range c.sites(owner) {
		if s.owner == owner && s.path == path {
			if value == "" || s.value == nil {
				return c.remove(s.whole)
			}
			return c.replace(s.value.Range(), value)
		}
	}
	if value == "" {
		return c
	}
	dot := strings.LastIndexByte(path, '.')
	return c.add(owner, path[:max(dot, 0)], path[dot+1:]+" = "+value)
}

// add puts lines into an owner's nested block, or with an empty path into the owner.
func (c config) add(owner, path, lines string) config {
	if path == "" {
		if b := c.block(owner); b != nil {
			return c.insert(b, lines)
		}
		return c
	}
	if s, ok := c.find(owner, path); ok && s.owner == owner && s.block != nil {
		return c.insert(s.block, lines)
	}
	dot := strings.LastIndexByte(path, '.')
	return c.add(owner, path[:max(dot, 0)], path[dot+1:]+" {\n"+lines+"\n}")
}
