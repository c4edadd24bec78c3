package hcledit

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Settings holds a block's expressions by path, with one entry for each occurrence of the path. They are normalised, so that equal values
// have equal text.
type Settings map[string][]string

// Settings returns the settings of one of the file's top-level blocks, with variables and local values written out.
func (n *Node) Settings(block *Node) Settings {
	byPath := Settings{}
	for _, p := range block.Inside() {
		path, expr := p.Path, n.Inline(p.Node.Expr)
		if p.Parent.Name == "dynamic" {
			path = strings.TrimSuffix(path, "."+p.Node.Name)
		} else if p.IsMeta() {
			continue
		}
		v, constant := Value(expr)
		switch {
		case constant && v.IsNull():
		case constant:
			byPath[path] = append(byPath[path], Literal(v))
		default:
			byPath[path] = append(byPath[path], respaced(expr))
		}
	}
	for _, values := range byPath {
		slices.Sort(values) // blocks that only swap places may be a set
	}
	return byPath
}

// Differences returns the paths at which two blocks differ, sorted.
func Differences(a, b Settings) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return slices.Equal(a[path], b[path]) })
}

// respaced formats an expression's spaces. It keeps line ends, because they can be part of the syntax.
func respaced(expr string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(expr + "\n"))))
}
