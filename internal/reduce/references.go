package reduce

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// rewriting makes a cut that replaces references in every step.
func rewriting(key, name string, with func(file *hcledit.Node, ref hcledit.Ref) string) cut {
	return cut{key: key, name: name, change: func(s *state) {
		for _, file := range s.steps {
			for _, p := range file.Places() {
				if p.Top.Name == "variable" || p.Path == "depends_on" || p.Node.IsBlock() {
					continue
				}
				if expr := hcledit.Rewrite(p.Node.Expr, func(ref hcledit.Ref) string { return with(file, ref) }); expr != p.Node.Expr {
					p.Node.Expr = hcledit.Fold(expr)
				}
			}
		}
	}}
}

// values returns a cut for each variable and local value, which replaces it by its definition.
func (r *Reduction) values() []cut {
	var cuts []cut
	var seen []string
	for _, address := range r.now.steps.All().Addresses() {
		if !hcledit.IsValue(address) || slices.Contains(seen, address) {
			continue
		}
		seen = append(seen, address)
		cuts = append(cuts, rewriting("value "+address, address, func(file *hcledit.Node, ref hcledit.Ref) string {
			if ref.Address != address {
				return ""
			}
			return file.Inline(ref.Text)
		}))
	}
	return cuts
}

// literals returns a cut for each reference that its recorded value can replace. The block that it refers to may then be removable.
func (r *Reduction) literals() []cut {
	if r.in.Literal == nil {
		return nil
	}
	var cuts []cut
	var seen []string
	asserted := r.now.steps.Asserted(r.now.sc.Symptom)
	for _, p := range r.now.steps.All().Places() {
		for _, ref := range hcledit.Refs(p.Node.Expr) {
			literal := r.in.Literal(ref)
			if literal == "" || p.Top.Name == "output" || slices.Contains(asserted, ref.Address) || slices.Contains(seen, ref.Text) {
				continue
			}
			seen = append(seen, ref.Text)
			cuts = append(cuts, rewriting("literal "+ref.Text, ref.Text, func(_ *hcledit.Node, other hcledit.Ref) string {
				if other.Text != ref.Text {
					return ""
				}
				return literal
			}))
		}
	}
	return cuts
}
