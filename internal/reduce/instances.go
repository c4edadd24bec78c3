package reduce

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// instances returns a cut that leaves one instance, for each block with count or for_each that nothing refers to.
func (r *Reduction) instances() []cut {
	var cuts []cut
	for i, s := range r.now.sites() {
		p := s.places[0]
		address := p.Top.Address()
		if (p.Path != "count" && p.Path != "for_each") || len(r.now.steps.Dependents(address)) > 1 ||
			slices.Contains(r.now.steps.Asserted(r.now.sc.Symptom), address) {
			continue
		}
		if !slices.ContainsFunc(s.places, func(q hcledit.Place) bool { return firstInstance(q) == nil }) {
			cuts = append(cuts, at("instance "+s.key, address, i, keepFirstInstance))
		}
	}
	return cuts
}

// firstInstance returns what count.index, each.key and each.value are in the first instance, or nil.
func firstInstance(p hcledit.Place) map[string]string {
	if p.Path == "count" {
		return map[string]string{"count.index": "0"}
	}
	v, constant := hcledit.Value(p.Node.Expr)
	if !constant || v.IsNull() || !v.CanIterateElements() {
		return nil
	}
	for key, value := range v.Elements() {
		return map[string]string{"each.key": hcledit.Literal(key), "each.value": hcledit.Literal(value)}
	}
	return nil
}

func keepFirstInstance(p hcledit.Place) {
	values := firstInstance(p)
	p.Cut()
	for _, q := range p.Top.Inside() {
		expr := hcledit.Rewrite(q.Node.Expr, func(ref hcledit.Ref) string {
			value, known := values[ref.Address]
			if parsed, _ := hcledit.ParseExpr(value); known && ref.Rest != "" {
				if _, isLiteral := parsed.(*hclsyntax.LiteralValueExpr); !isLiteral {
					return hcledit.Fold(value + ref.Rest)
				}
			}
			return value
		})
		if expr != q.Node.Expr {
			q.Node.Expr = hcledit.Fold(expr)
		}
	}
}
