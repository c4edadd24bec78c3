package hcledit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxDepth bounds nesting. The HCL parser recurses, and a stack overflow cannot be recovered.
const maxDepth = 200

// SyntaxError is the first fault in a file.
type SyntaxError struct {
	Line            int
	Summary, Detail string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d: %s: %s", e.Line, e.Summary, e.Detail)
}

// Parse reads one file's text. A fault in its syntax is a *SyntaxError.
func Parse(src string) (*Node, error) {
	data := []byte(strings.TrimPrefix(src, "\ufeff"))
	if tooDeep(data) {
		return nil, fmt.Errorf("it nests more than %d levels deep", maxDepth)
	}
	file, diags := hclsyntax.ParseConfig(data, "", hcl.InitialPos)
	var first *SyntaxError
	for _, d := range diags {
		if d.Severity == hcl.DiagError && d.Subject != nil && (first == nil || d.Subject.Start.Line < first.Line) {
			first = &SyntaxError{d.Subject.Start.Line, d.Summary, d.Detail}
		}
	}
	body, ok := file.Body.(*hclsyntax.Body)
	switch {
	case first != nil:
		return nil, first
	case !ok || diags.HasErrors():
		return nil, diags
	}
	return &Node{Body: nodes(body, data)}, nil
}

// tooDeep reports whether the source nests brackets or chains operators so deeply that the parser could overflow its stack.
func tooDeep(src []byte) bool {
	if len(src) < maxDepth {
		return false
	}
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
	opening := []hclsyntax.TokenType{
		hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl,
	}
	closing := []hclsyntax.TokenType{hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd}
	depth, operators := 0, 0
	for _, t := range tokens {
		switch {
		case slices.Contains(opening, t.Type):
			depth++
		case slices.Contains(closing, t.Type):
			depth = max(0, depth-1)
		case t.Type == hclsyntax.TokenBang, t.Type == hclsyntax.TokenMinus, t.Type == hclsyntax.TokenQuestion:
			operators++
		case t.Type == hclsyntax.TokenEqual, t.Type == hclsyntax.TokenComma:
			operators = 0
		}
		if depth > maxDepth || operators > 10*maxDepth {
			return true
		}
	}
	return false
}

// ParseFiles reads all of a step's configuration files into one tree.
func ParseFiles(files map[string]string) (*Node, error) {
	all := &Node{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !scenario.IsConfig(name) {
			continue
		}
		file, err := Parse(files[name])
		if err != nil {
			return nil, fmt.Errorf("%s is not valid HCL: %w", name, err)
		}
		all.Body = append(all.Body, file.Body...)
	}
	return all, nil
}

// WithConfig returns files with the tree in place of their configuration.
func WithConfig(files map[string]string, config *Node) map[string]string {
	out := map[string]string{scenario.MainFile: config.String()}
	for name, content := range files {
		if !scenario.IsConfig(name) {
			out[name] = content
		}
	}
	return out
}

func nodes(body *hclsyntax.Body, src []byte) []*Node {
	var all []*Node
	for _, a := range body.Attributes {
		// An expression's own range can lack its outer parentheses.
		expr := strings.TrimSpace(string(src[a.EqualsRange.End.Byte:a.SrcRange.End.Byte]))
		all = append(all, placed(Node{Name: a.Name, Expr: expr, Inner: a.SrcRange.End.Byte - len(expr)}, a.SrcRange))
	}
	for _, b := range body.Blocks {
		all = append(all, placed(Node{Name: b.Type, Labels: b.Labels, Body: nodes(b.Body, src), Inner: b.OpenBraceRange.End.Byte}, b.Range()))
	}
	slices.SortFunc(all, func(a, b *Node) int { return a.Start - b.Start })
	return all
}

func placed(n Node, at hcl.Range) *Node {
	n.Line, n.EndLine, n.Start, n.End = at.Start.Line, at.End.Line, at.Start.Byte, at.End.Byte
	return &n
}

// Entries returns the entries of the maps in an argument's expression as if they were arguments.
// An entry whose key would have to be evaluated is left out.
func (n *Node) Entries() (entries []*Node) {
	parsed, ok := ParseExpr(n.Expr)
	if !ok || !strings.Contains(n.Expr, "{") {
		return nil
	}
	for _, object := range partsOf[*hclsyntax.ObjectConsExpr](parsed) {
		for _, item := range object.Items {
			key, value := item.KeyExpr, item.ValueExpr
			quoted, _ := StringOf(Source(n.Expr, key))
			if name := cmp.Or(hcl.ExprAsKeyword(key), quoted); name != "" {
				entries = append(entries, &Node{
					Name: name, Expr: Source(n.Expr, value), Line: n.Line + key.Range().Start.Line - 1,
					Start: n.Inner + key.Range().Start.Byte, Inner: n.Inner + value.Range().Start.Byte, End: n.Inner + value.Range().End.Byte,
				})
			}
		}
	}
	return entries
}

// String returns the node as formatted HCL.
func (n *Node) String() string {
	var out strings.Builder
	if n.Name == "" {
		writeBody(&out, n.Body)
	} else {
		writeBody(&out, []*Node{n})
	}
	return string(hclwrite.Format([]byte(out.String())))
}

func writeBody(out *strings.Builder, body []*Node) {
	for i, n := range body {
		if i > 0 && (n.IsBlock() || body[i-1].IsBlock()) {
			out.WriteByte('\n')
		}
		if !n.IsBlock() {
			out.WriteString(n.Name + " = " + n.Expr + "\n")
			continue
		}
		out.WriteString(n.Name)
		for _, label := range n.Labels {
			out.WriteString(" " + Quote(label))
		}
		if len(n.Body) == 0 {
			out.WriteString(" {}\n")
			continue
		}
		out.WriteString(" {\n")
		writeBody(out, n.Body)
		out.WriteString("}\n")
	}
}
