package hcledit

import (
	"slices"
	"strings"
)

// Addresses lists what the file declares, each local value on its own.
func (n *Node) Addresses() []string {
	var addresses []string
	for _, top := range n.Body {
		if top.Name != "locals" {
			addresses = append(addresses, top.Address())
			continue
		}
		for _, local := range top.Body {
			addresses = append(addresses, "local."+local.Name)
		}
	}
	return addresses
}

// OfType returns the resources and data sources of a type.
func (n *Node) OfType(resourceType string) []*Node {
	return slices.DeleteFunc(slices.Clone(n.Body), func(top *Node) bool { return top.Type() == "" || top.Type() != resourceType })
}

// uses maps each declared address to the addresses that it refers to. References in depends_on count only if ordering is set.
func (n *Node) uses(ordering bool) map[string][]string {
	uses := map[string][]string{}
	add := func(address string, from *Node) {
		for _, ref := range from.Refs() {
			uses[address] = append(uses[address], ref.Address)
		}
	}
	for _, top := range n.Body {
		for _, c := range top.Body {
			switch {
			case top.Name == "locals":
				add("local."+c.Name, c)
			case ordering || c.Name != "depends_on":
				add(top.Address(), c)
			}
		}
	}
	return uses
}

// Needs returns the roots and all that they refer to, directly or not.
func (n *Node) Needs(roots ...string) map[string]bool { return reach(n.uses(true), roots) }

func reach(edges map[string][]string, roots []string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, edges[queue[0]]...)
		}
	}
	return reached
}

// Drop removes the blocks and local values at those addresses, and their
// mentions in depends_on. It reports whether any was there.
func (n *Node) Drop(addresses map[string]bool) bool {
	dropped := false
	n.Remove(func(top *Node) bool {
		if top.Name == "locals" {
			dropped = top.Remove(func(local *Node) bool { return addresses["local."+local.Name] }) || dropped
			return len(top.Body) == 0
		}
		dropped = dropped || addresses[top.Address()]
		return addresses[top.Address()]
	})
	for _, top := range n.Body {
		top.Filter("depends_on", func(element string) bool {
			return !slices.ContainsFunc(Refs(element), func(r Ref) bool { return addresses[r.Address] })
		})
	}
	return dropped
}

// Filter keeps some elements of a list argument, and removes it when none is left.
func (n *Node) Filter(name string, keep func(element string) bool) {
	elements, join := Elements(n.Get(name))
	kept := slices.DeleteFunc(slices.Clone(elements), func(e string) bool { return !keep(e) })
	switch {
	case len(kept) == len(elements):
	case len(kept) == 0:
		n.Delete(name)
	default:
		n.Set(name, join(kept))
	}
}

// IsValue reports whether an address is that of a variable or a local value.
func IsValue(address string) bool {
	return strings.HasPrefix(address, "var.") || strings.HasPrefix(address, "local.")
}

// Sweep removes the variables and local values that nothing uses.
func (n *Node) Sweep() {
	declared := n.Addresses()
	needed := n.Needs(slices.DeleteFunc(slices.Clone(declared), IsValue)...)
	unused := map[string]bool{}
	for _, address := range declared {
		unused[address] = !needed[address]
	}
	n.Drop(unused)
}

// ProviderName returns the local name of the provider that owns a resource type.
func ProviderName(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}
