// Package hcledit holds a configuration as a tree that is easy to change.
//
// Blocks and arguments are nodes, and an expression stays as its source text.
// Printing gives formatted HCL without the comments between items.
package hcledit

import (
	"slices"
	"strings"
)

// Node is a file, a block or an argument.
type Node struct {
	// Name is an argument's name or a block's type. A file has none.
	Name   string
	Labels []string
	// Expr is an argument's expression. It is empty for a block.
	Expr string
	Body []*Node
	// Line and EndLine are where the node stood in the parsed text.
	Line, EndLine int
	// Start and End are the node's byte offsets in that text. Inner is the offset of its expression or, for a block, of what follows the
	// opening brace. They allow edits that keep the text's comments.
	Start, Inner, End int
}

// IsBlock reports whether n is a block or a file.
func (n *Node) IsBlock() bool { return n.Expr == "" }

// Key returns the name of n in a schema. For a dynamic block, that is its label.
func (n *Node) Key() string {
	if n.Name == "dynamic" && len(n.Labels) == 1 {
		return n.Labels[0]
	}
	return n.Name
}

// Child returns the first argument or block with that key, or nil.
func (n *Node) Child(key string) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Body {
		if c.Key() == key {
			return c
		}
	}
	return nil
}

// Get returns the expression of an argument, or "".
func (n *Node) Get(name string) string {
	if c := n.Child(name); c != nil {
		return c.Expr
	}
	return ""
}

// Set gives an argument an expression, and adds it before the nested blocks if it is new.
func (n *Node) Set(name, expr string) *Node {
	if c := n.Child(name); c != nil {
		*c = Node{Name: name, Expr: expr}
		return c
	}
	at := len(n.Body)
	for at > 0 && n.Body[at-1].IsBlock() {
		at--
	}
	c := &Node{Name: name, Expr: expr}
	n.Body = slices.Insert(n.Body, at, c)
	return c
}

// Follow returns the first node at a dotted path, or nil.
func (n *Node) Follow(path string) *Node {
	for name := range strings.SplitSeq(path, ".") {
		n = n.Child(name)
	}
	return n
}

// Put gives the argument at a dotted path an expression, and adds the blocks on the way that are missing.
// With no expression, the last name is a block too.
func (n *Node) Put(path, expr string) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested && expr != "" {
		n.Set(name, expr)
		return
	}
	if n.Child(name) == nil {
		n.Add(&Node{Name: name})
	}
	if nested {
		n.Child(name).Content().Put(rest, expr)
	}
}

// Add appends a block, or sets an argument.
func (n *Node) Add(child *Node) {
	if child.IsBlock() {
		n.Body = append(n.Body, child)
	} else {
		n.Set(child.Name, child.Expr)
	}
}

// Remove deletes the children for which drop is true, and reports whether there were any.
func (n *Node) Remove(drop func(*Node) bool) bool {
	before := len(n.Body)
	n.Body = slices.DeleteFunc(slices.Clone(n.Body), drop)
	return len(n.Body) < before
}

// Delete removes the children with that key, and reports whether there were any.
func (n *Node) Delete(key string) bool {
	return n.Remove(func(c *Node) bool { return c.Key() == key })
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	c := *n
	c.Labels = slices.Clone(n.Labels)
	c.Body = make([]*Node, len(n.Body))
	for i, child := range n.Body {
		c.Body[i] = child.Clone()
	}
	return &c
}

// Content returns the node that holds a block's arguments: for a dynamic block, its content.
func (n *Node) Content() *Node {
	if content := n.Child("content"); n.Name == "dynamic" && content != nil {
		return content
	}
	return n
}

// Address returns how expressions refer to a top-level block: "type.name",
// "data.type.name", "var.name", "output.name" and so on.
func (n *Node) Address() string {
	switch n.Name {
	case "resource":
		return strings.Join(n.Labels, ".")
	case "variable":
		return "var." + strings.Join(n.Labels, ".")
	case "provider":
		if alias, ok := StringOf(n.Get("alias")); ok {
			return "provider." + strings.Join(n.Labels, ".") + "." + alias
		}
	}
	return strings.Join(append([]string{n.Name}, n.Labels...), ".")
}

// Type returns the type of a resource, data source or ephemeral resource, else "".
func (n *Node) Type() string {
	if n != nil && len(n.Labels) == 2 && (n.Name == "resource" || n.Name == "data" || n.Name == "ephemeral") {
		return n.Labels[0]
	}
	return ""
}

// Find returns the top-level block with that address or, for "local.name", that argument.
func (n *Node) Find(address string) *Node {
	local, isLocal := strings.CutPrefix(address, "local.")
	for _, c := range n.Body {
		if isLocal && c.Name == "locals" && c.Child(local) != nil {
			return c.Child(local)
		}
		if c.IsBlock() && c.Address() == address {
			return c
		}
	}
	return nil
}

// Place is a node together with its position in the file's tree.
type Place struct {
	// Top is the top-level block, and Parent the node whose body holds Node.
	Top, Parent, Node *Node
	// Path is the dotted path of keys from Top, with no indexes.
	Path string
}

// Places lists every argument and nested block of the file's top-level blocks, parents before their children.
func (n *Node) Places() []Place {
	var places []Place
	for _, top := range n.Body {
		places = append(places, top.Inside()...)
	}
	return places
}

// Inside lists every argument and nested block of a top-level block, parents before their children.
func (n *Node) Inside() []Place {
	var places []Place
	var walk func(parent *Node, prefix string)
	walk = func(parent *Node, prefix string) {
		for _, c := range parent.Body {
			if parent.Name == "dynamic" && c.Name == "content" && c.IsBlock() {
				walk(c, prefix)
				continue
			}
			places = append(places, Place{Top: n, Parent: parent, Node: c, Path: prefix + c.Key()})
			walk(c, prefix+c.Key()+".")
		}
	}
	walk(n, "")
	return places
}

// At returns the innermost node that stood at a line of the parsed text. For a
// top-level block's own line, Node is that block and Path is empty.
func (n *Node) At(line int) (Place, bool) {
	for _, top := range n.Body {
		if line < top.Line || line > top.EndLine {
			continue
		}
		found := Place{Top: top, Parent: n, Node: top}
		for _, p := range top.Inside() {
			if p.Node.Line <= line && line <= p.Node.EndLine {
				found = p
			}
		}
		return found, true
	}
	return Place{}, false
}

// Cut removes the node from its parent.
func (p Place) Cut() { p.Parent.Remove(func(c *Node) bool { return c == p.Node }) }

// metaArguments are those that the engine allows in every resource, whatever its schema.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// IsMeta reports whether the place is part of the language itself, such as count or lifecycle, and so is in no provider's schema.
func (p Place) IsMeta() bool {
	head, _, _ := strings.Cut(p.Path, ".")
	return p.Parent.Name == "dynamic" || slices.Contains(metaArguments, head)
}
