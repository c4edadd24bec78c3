package reduce

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// sound rules out, without a run, what cannot be a valid and meaningful scenario.
func (r *Reduction) sound(next state) bool {
	symptom := next.sc.Symptom
	if len(next.steps.Subjects(symptom)) == 0 && len(r.now.steps.Subjects(symptom)) > 0 {
		return false
	}
	// A block that comes to refer to itself is no configuration.
	for _, file := range next.steps {
		for _, top := range file.Body {
			if top.Type() != "" && refersToItself(top) && !refersToItself(r.now.steps.Find(top.Address())) {
				return false
			}
		}
	}
	filled, emptied := map[string]bool{}, map[string]bool{}
	for _, file := range next.steps {
		for _, p := range file.Places() {
			if elements, join := hcledit.Elements(p.Node.Expr); join != nil {
				key := p.Top.Address() + "." + p.Path
				filled[key], emptied[key] = filled[key] || len(elements) > 0, true
			}
		}
	}
	for _, file := range r.now.steps {
		for _, p := range file.Places() {
			key := p.Top.Address() + "." + p.Path
			// An empty collection is another value, and often another bug.
			if elements, _ := hcledit.Elements(p.Node.Expr); len(elements) > 0 && emptied[key] && !filled[key] {
				return false
			}
		}
	}
	return r.lacking(next) <= r.lacking(r.now)
}

// lacking counts the required nested blocks that are missing.
func (r *Reduction) lacking(s state) int {
	count := 0
	for _, file := range s.steps {
		for _, top := range file.Body {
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
	}
	return count
}

func refersToItself(top *hcledit.Node) bool {
	return slices.ContainsFunc(top.Refs(), func(ref hcledit.Ref) bool { return ref.Address == top.Address() })
}
