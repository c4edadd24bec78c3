package hcledit

import (
	"fmt"
	"slices"
	"strings"
)

// outside lists the types that exist to run a program or to read remote state.
var outside = []string{"external", "terraform_remote_state"}

// Forbidden returns a sentence for each part of a configuration file that would
// run a program or fetch code. It only gives a clear message early; the sandbox is what keeps the machine safe. A file that does not parse
// gives no sentences, and the engine will report it.
func Forbidden(name, src string) []string {
	file, err := Parse(src)
	if err != nil {
		return nil
	}
	var found []string
	for _, p := range file.Forbidden() {
		found = append(found, fmt.Sprintf("%s, line %d: %s cannot run in the sandbox; remove it.", name, p.Node.Line, Describe(p)))
	}
	return found
}

// Forbidden returns the places that would run a program or fetch code.
func (n *Node) Forbidden() []Place {
	var places []Place
	for _, top := range n.Body {
		source, _ := StringOf(top.Get("source"))
		if slices.Contains(outside, top.Type()) || (top.Name == "module" && !strings.HasPrefix(source, "./")) {
			places = append(places, Place{Top: top, Parent: n, Node: top})
			continue
		}
		for _, c := range top.Body {
			inTerraform := top.Name == "terraform" && slices.Contains([]string{"backend", "cloud", "encryption", "state_store"}, c.Name)
			if c.IsBlock() && (inTerraform || c.Name == "provisioner") {
				places = append(places, Place{Top: top, Parent: top, Node: c, Path: c.Name})
			}
		}
	}
	return places
}

// Describe names a forbidden place in words.
func Describe(p Place) string {
	label := strings.Join(p.Node.Labels, ".")
	switch p.Node.Name {
	case "provisioner":
		return fmt.Sprintf("the %s provisioner of %s", label, p.Top.Address())
	case "module":
		return "the remote module " + label
	case "backend":
		return "the " + label + " backend"
	}
	if p.Node == p.Top {
		return p.Top.Address()
	}
	return "the " + p.Node.Name + " block"
}
