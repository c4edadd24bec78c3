package probe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

func (a argument) valueType() cty.Type {
	if a.Attribute == nil {
		return cty.NilType
	}
	return a.Attribute.AttributeType
}

// fit writes a constant as a value of an argument's type, if need be as a list of one. It returns "" for one that does not fit.
func fit(expr string, a argument) string {
	for _, form := range []string{expr, "[" + expr + "]"} {
		if v, constant := hcledit.Value(form); constant && expr != "" && !v.IsNull() && a.valueType() != cty.NilType {
			if v, err := convert.Convert(v, a.valueType()); err == nil {
				return hcledit.Literal(v)
			}
		}
	}
	return ""
}

var (
	listsValues = regexp.MustCompile(`(?i)(possible|valid|allowed|accepted|supported) (values?|options?)|must be|one of|between|defaults to`)
	ticked      = regexp.MustCompile("`([^`]+)`")
)

// knownValues returns the values that the documentation and the provider's tests give an argument.
func (p *prober) knownValues(a argument) (values []string) {
	for _, example := range slices.Concat(p.docs, p.tests) {
		if node := p.subject(example).Follow(a.path); node != nil {
			values = append(values, fit(example.Inline(node.Expr), a))
		}
	}
	return append(slices.DeleteFunc(values, func(v string) bool { return v == "" }), p.documentedValues(a)...)
}

// documentedValues returns the values that an argument's entry in the documentation lists.
func (p *prober) documentedValues(a argument) (values []string) {
	if at := listsValues.FindStringIndex(a.doc); at != nil {
		for _, m := range ticked.FindAllStringSubmatch(a.doc[at[0]:], -1) {
			// The entry may go on to name other arguments.
			if !slices.ContainsFunc(p.arguments, func(other argument) bool { return other.name() == m[1] }) {
				values = append(values, fit(hcledit.Quote(m[1]), a))
			}
		}
	}
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}

// setTo returns a copy of a configuration in which an argument has a value.
func (p *prober) setTo(file *hcledit.Node, path, expr string) *hcledit.Node {
	file = file.Clone()
	p.subject(file).Put(path, expr)
	return file
}

// without returns a copy of a configuration that lacks an argument. The objects that it referred to stay.
func (p *prober) without(file *hcledit.Node, path string) *hcledit.Node {
	file = file.Clone()
	for _, place := range p.subject(file).Inside() {
		if place.Path == path {
			place.Cut()
		}
	}
	return file
}

// hollowed returns a copy of a configuration in which a block has only what it requires.
func (p *prober) hollowed(file *hcledit.Node, path string) *hcledit.Node {
	file = file.Clone()
	if block := p.subject(file).Follow(path); block != nil {
		block.Content().Remove(func(child *hcledit.Node) bool {
			inner, _ := p.argument(path + "." + child.Key())
			return !inner.Required()
		})
	}
	return file
}

// withTwin declares a second object like the one that an argument refers to, and returns the expression that refers to that one.
func withTwin(file *hcledit.Node, expr string) string {
	return hcledit.Rewrite(expr, func(ref hcledit.Ref) string {
		original := file.Find(ref.Address)
		if original.Type() == "" || original.Name != "resource" || ref.Rest == ".location" {
			return ""
		}
		twin := original.Clone()
		twin.Labels[1] += "_second"
		for _, name := range []string{"name", "bucket", "address_prefixes", "cidr_block"} {
			if other := hcledit.Vary(twin.Get(name)); other != "" {
				twin.Set(name, other)
			}
		}
		if file.Find(twin.Address()) == nil {
			file.Body = slices.Insert(file.Body, slices.Index(file.Body, original)+1, twin)
		}
		return twin.Address() + ref.Rest
	})
}

// oneLess returns the number below a positive whole one, or "". Examples often give the highest value that is allowed.
func oneLess(expr string) string {
	if n, err := strconv.Atoi(expr); err == nil && n > 0 {
		return strconv.Itoa(n - 1)
	}
	return ""
}

// reversed returns a copy of a configuration with an argument's elements, or its repeated blocks, in the opposite order.
func (p *prober) reversed(file *hcledit.Node, path string) *hcledit.Node {
	file = file.Clone()
	var same []*hcledit.Node
	for _, place := range p.subject(file).Inside() {
		if place.Path == path {
			same = append(same, place.Node)
		}
	}
	if n := len(same); n > 1 {
		*same[0], *same[n-1] = *same[n-1], *same[0]
	} else if n == 1 && strings.HasPrefix(same[0].Expr, "[") {
		if elements, join := hcledit.Elements(same[0].Expr); len(elements) > 1 {
			slices.Reverse(elements)
			same[0].Expr = join(elements)
		}
	}
	return file
}

// neighbourChanged returns a copy of a configuration with a harmless change elsewhere: a tag, a description, or a number.
func (p *prober) neighbourChanged(file *hcledit.Node, path string) *hcledit.Node {
	for _, harmless := range [][2]string{{"tags", `{ edited = "yes" }`}, {"labels", `{ edited = "yes" }`}, {"description", `"edited"`}} {
		if a, has := p.argument(harmless[0]); has && a.path != path && fit(harmless[1], a) != "" {
			return p.setTo(file, a.path, harmless[1])
		}
	}
	for _, node := range p.subject(file).Body {
		if a, _ := p.argument(node.Name); a.valueType() == cty.Number && a.path != path && hcledit.Vary(node.Expr) != "" {
			return p.setTo(file, a.path, hcledit.Vary(node.Expr))
		}
	}
	return file
}

// knownLate returns a copy of a configuration in which an argument's constant, or whether a block is there, is unknown at plan time.
// It returns nil for any other argument.
func (p *prober) knownLate(file *hcledit.Node, path string) *hcledit.Node {
	file = file.Clone()
	node, late := p.subject(file).Follow(path), &hcledit.Node{Name: "resource", Labels: []string{"terraform_data", "late"}}
	if node == nil || node.Name == "dynamic" {
		return nil
	}
	switch _, constant := hcledit.Value(node.Expr); {
	case node.IsBlock():
		late.Set("input", "[1]")
		content := &hcledit.Node{Name: "content", Body: node.Body}
		*node = hcledit.Node{Name: "dynamic", Labels: []string{node.Name}}
		node.Set("for_each", late.Address()+".output")
		node.Add(content)
	case constant:
		late.Set("input", node.Expr)
		node.Expr = late.Address() + ".output"
	default:
		return nil
	}
	file.Body = slices.Insert(file.Body, 0, late)
	return file
}

// isZero reports whether a configuration gives an argument the value 0 or false.
func (p *prober) isZero(file *hcledit.Node, path string) bool {
	node := p.subject(file).Follow(path)
	return node != nil && isZero(node.Expr)
}

func isZero(expr string) bool { return expr == "0" || expr == "false" }
