package hcledit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// ParseExpr parses an expression's text. Ranges in the result index that text.
func ParseExpr(expr string) (hclsyntax.Expression, bool) {
	src := []byte(expr + "\n") // a heredoc ends with a line
	if tooDeep(src) {
		return nil, false
	}
	parsed, diags := hclsyntax.ParseExpression(src, "", hcl.InitialPos)
	return parsed, !diags.HasErrors()
}

// Ref is one reference in an expression.
type Ref struct {
	// Address is what it leads to: "type.name", "data.type.name", "var.name",
	// "local.name", "module.name", "each.key", "path.module" and so on.
	Address string
	// Text is the whole traversal, and Rest what follows the address in it.
	Text, Rest string
	Start, End int
}

// Root returns the first name of the reference.
func (r Ref) Root() string {
	root, _, _ := strings.Cut(r.Address, ".")
	return root
}

// Refs returns the references in an expression, in order.
func Refs(expr string) []Ref {
	parsed, ok := ParseExpr(expr)
	if !ok {
		return nil
	}
	var refs []Ref
	for _, t := range parsed.Variables() {
		names, end := []string{t.RootName()}, t[0].SourceRange().End.Byte
		want := 2
		if names[0] == "data" || names[0] == "ephemeral" {
			want = 3
		}
		for _, step := range t[1:] {
			attr, isAttr := step.(hcl.TraverseAttr)
			if !isAttr || len(names) == want {
				break
			}
			names, end = append(names, attr.Name), attr.SrcRange.End.Byte
		}
		r := t.SourceRange()
		refs = append(refs, Ref{
			Address: strings.Join(names, "."), Start: r.Start.Byte, End: r.End.Byte,
			Text: expr[r.Start.Byte:r.End.Byte], Rest: expr[end:r.End.Byte],
		})
	}
	slices.SortFunc(refs, func(a, b Ref) int { return cmp.Compare(a.Start, b.Start) })
	return slices.CompactFunc(refs, func(a, b Ref) bool { return a.Start == b.Start })
}

// Rewrite replaces each reference for which with returns some text.
func Rewrite(expr string, with func(Ref) string) string {
	var out strings.Builder
	done := 0
	for _, ref := range Refs(expr) {
		text := with(ref)
		if text == "" {
			continue
		}
		if ref.Text == expr {
			return text
		}
		out.WriteString(expr[done:ref.Start] + operand(text))
		done = ref.End
	}
	return out.String() + expr[done:]
}

// Redirect returns a function for Rewrite that points the references to one address at another.
func Redirect(from, to string) func(Ref) string {
	return func(ref Ref) string {
		if ref.Address != from {
			return ""
		}
		return to + ref.Rest
	}
}

// operand puts an expression in parentheses if it needs them to stand inside another.
func operand(expr string) string {
	if strings.HasPrefix(expr, "<<") {
		return "(\n" + expr + "\n)"
	}
	parsed, _ := ParseExpr(expr)
	switch parsed.(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr:
		return "(" + expr + ")"
	}
	return expr
}

// Rewrite replaces references in every expression under n.
func (n *Node) Rewrite(with func(Ref) string) {
	if !n.IsBlock() {
		n.Expr = Rewrite(n.Expr, with)
	}
	for _, c := range n.Body {
		c.Rewrite(with)
	}
}

// Refs returns the references in every expression under n.
func (n *Node) Refs() []Ref {
	if n == nil {
		return nil
	}
	if !n.IsBlock() {
		return Refs(n.Expr)
	}
	var refs []Ref
	for _, c := range n.Body {
		refs = append(refs, c.Refs()...)
	}
	return refs
}

// Quote returns a string as an HCL literal.
func Quote(text string) string { return Literal(cty.StringVal(text)) }

// Literal returns a known value as an expression.
func Literal(v cty.Value) string {
	return strings.TrimSpace(string(hclwrite.TokensForValue(v).Bytes()))
}

// Elements returns the source of each element of a list or object written out
// in expr, and a function that writes it again with only some of them.
func Elements(expr string) (elements []string, join func([]string) string) {
	parsed, _ := ParseExpr(expr)
	switch e := parsed.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			elements = append(elements, Source(expr, element))
		}
		return elements, func(kept []string) string {
			if line := strings.Join(kept, ", "); len(line) < 80 && !strings.Contains(line, "\n") {
				return "[" + line + "]"
			}
			return "[\n" + strings.Join(kept, ",\n") + ",\n]"
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			elements = append(elements, Source(expr, item.KeyExpr)+" = "+Source(expr, item.ValueExpr))
		}
		return elements, func(kept []string) string {
			if len(kept) == 0 {
				return "{}"
			}
			return "{\n" + strings.Join(kept, "\n") + "\n}"
		}
	}
	return nil, nil
}

// Source returns the text of a part of the expression that ParseExpr read from expr.
func Source(expr string, part hclsyntax.Node) string {
	r := part.Range()
	return expr[min(r.Start.Byte, len(expr)):min(r.End.Byte, len(expr))]
}

// Calls returns the function calls in an expression, outermost first.
func Calls(expr string) []*hclsyntax.FunctionCallExpr {
	if parsed, ok := ParseExpr(expr); ok {
		return partsOf[*hclsyntax.FunctionCallExpr](parsed)
	}
	return nil
}

// partsOf returns the parts of an expression that have the type T, outermost first.
func partsOf[T hclsyntax.Node](expr hclsyntax.Expression) (found []T) {
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		if part, ok := n.(T); ok {
			found = append(found, part)
		}
		return nil
	})
	return found
}
