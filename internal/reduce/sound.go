package reduce

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// sound reports whether a reduced scenario is worth a run. It is not if it is plainly invalid, or no longer tests the same thing.
func (r *Reduction) sound(next state) bool {
	symptom := next.sc.Symptom
	if len(next.steps.Subjects(symptom)) == 0 && len(r.now.steps.Subjects(symptom)) > 0 {
		return false
	}
	// A cut must not make a block refer to itself.
	for _, top := range next.steps.All().Body {
		if top.Type() != "" && refersToItself(top) && !refersToItself(r.now.steps.Find(top.Address())) {
			return false
		}
	}
	filled, emptied := map[string]bool{}, map[string]bool{}
	for _, p := range next.steps.All().Places() {
		if elements, join := hcledit.Elements(p.Node.Expr); join != nil {
			key := p.Top.Address() + "." + p.Path
			filled[key], emptied[key] = filled[key] || len(elements) > 0, true
		}
	}
	for _, p := range r.now.steps.All().Places() {
		key := p.Top.Address() + "." + p.Path
		// A cut must not empty a collection, because an empty one often triggers a different bug.
		if elements, _ := hcledit.Elements(p.Node.Expr); len(elements) > 0 && emptied[key] && !filled[key] {
			return false
		}
	}
	return r.lacking(next) <= r.lacking(r.now)
}

// lacking counts the required nested blocks that are missing.
func (r *Reduction) lacking(s state) int {
	count := 0
	for _, top := range s.steps.All().Body {
		schema := r.in.Schemas.Of(top)
		if schema == nil {
			continue
		}
		for _, p := range append(top.Inside(), hcledit.Place{Node: top}) {
			block := schema
			if field := hcledit.Lookup(schema, p.Path); field.Block != nil {
				block = field.Block.Block
			} else if p.Path != "" {
				continue
			}
			for name, nested := range block.NestedBlocks {
				if nested.MinItems > 0 && p.Node.Content().Child(name) == nil {
					count++
				}
			}
		}
	}
	return count
}

func refersToItself(top *hcledit.Node) bool {
	return slices.ContainsFunc(top.Refs(), func(ref hcledit.Ref) bool { return ref.Address == top.Address() })
}
