package reported

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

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
