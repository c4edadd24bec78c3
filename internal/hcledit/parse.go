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

// Parse reads one file's text. Its error names the first fault and its line.
func Parse(src string) (*Node, error) {
	data := []byte(strings.TrimPrefix(src, "\ufeff"))
	if tooDeep(data) {
		return nil, fmt.Errorf("it nests more than %d levels deep", maxDepth)
	}
	file, diags := hclsyntax.ParseConfig(data, "", hcl.InitialPos)
	for _, d := range diags {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			return nil, fmt.Errorf("line %d: %s: %s", d.Subject.Start.Line, d.Summary, d.Detail)
		}
	}
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok || diags.HasErrors() {
		return nil, diags
	}
	return &Node{Body: nodes(body, data)}, nil
}

// tooDeep counts open brackets, and runs of operators that the parser recurses on.
func tooDeep(src []byte) bool {
	if len(src) < maxDepth {
		return false
	}
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
	depth, operators := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			operators++
		case hclsyntax.TokenEqual, hclsyntax.TokenComma:
			operators = 0
		default:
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
	starts := map[*Node]int{}
	for _, a := range body.Attributes {
		// An expression's own range can lack its outer parentheses.
		expr := strings.TrimSpace(string(src[a.EqualsRange.End.Byte:a.SrcRange.End.Byte]))
		starts[&Node{Name: a.Name, Expr: expr, Line: a.SrcRange.Start.Line, EndLine: a.SrcRange.End.Line}] = a.SrcRange.Start.Byte
	}
	for _, b := range body.Blocks {
		r := b.Range()
		starts[&Node{Name: b.Type, Labels: b.Labels, Body: nodes(b.Body, src), Line: r.Start.Line, EndLine: r.End.Line}] = r.Start.Byte
	}
	return slices.SortedFunc(maps.Keys(starts), func(a, b *Node) int { return cmp.Compare(starts[a], starts[b]) })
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
