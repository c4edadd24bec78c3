package reported

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// site is an argument, a nested block or an entry of a map, with the address of its top-level block.
type site struct {
	owner, path string
	*hcledit.Node
}

// sites returns all sites in order, except that those of the block at the address first come before the others.
func (c config) sites(first string) []site {
	var own, others []site
	for _, p := range c.tree().Places() {
		if slices.Contains([]string{"terraform", "provider", "output"}, p.Top.Name) {
			continue
		}
		found := []site{{p.Top.Address(), p.Path, p.Node}}
		for _, entry := range p.Node.Entries() {
			found = append(found, site{p.Top.Address(), p.Path + "." + entry.Name, entry})
		}
		if p.Top.Address() == first {
			own = append(own, found...)
		} else {
			others = append(others, found...)
		}
	}
	return append(own, others...)
}

// literal reports whether the site is an argument that refers to nothing.
func (s site) literal() bool { return !s.IsBlock() && len(s.Refs()) == 0 }

// find returns the site with that path or, failing that, whose path ends with it. Sites in the owner's block are preferred.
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

// set gives an argument in the owner's block a value, or removes it if the value is empty. It adds any missing nested blocks.
func (c config) set(owner, path, value string) config {
	for _, s := range c.sites(owner) {
		if s.owner == owner && s.path == path {
			if value == "" || s.IsBlock() {
				return c.remove(s.Node)
			}
			return c.assign(s.Node, value)
		}
	}
	if value == "" {
		return c
	}
	dot := strings.LastIndexByte(path, '.')
	return c.add(owner, path[:max(dot, 0)], path[dot+1:]+" = "+value)
}

// add appends lines to the nested block at a path in the owner's block, or to the owner's block itself if the path is empty.
func (c config) add(owner, path, lines string) config {
	if path == "" {
		if b := c.block(owner); b != nil {
			return c.insert(b, lines)
		}
		return c
	}
	if s, ok := c.find(owner, path); ok && s.owner == owner && s.IsBlock() {
		return c.insert(s.Node, lines)
	}
	dot := strings.LastIndexByte(path, '.')
	return c.add(owner, path[:max(dot, 0)], path[dot+1:]+" {\n"+lines+"\n}")
}
