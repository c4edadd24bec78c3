package repair

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
)

// builtIns holds the recipes. A recipe is the smallest working block of a type that reports often leave out. The same files have local
// values named PROVIDER_ARGUMENT, which give the parent for arguments whose names do not reveal it.
var builtIns = sync.OnceValue(func() *hcledit.Node {
	all, err := hcledit.ParseFiles(provider.Recipes())
	if err != nil {
		panic(err) // the files are part of the program
	}
	return all
})

func builtIn(resourceType string) *hcledit.Node { return builtIns().Find(resourceType + ".example") }

// Bare returns a block from which repair makes a working one: the type's recipe, or else an empty one.
func Bare(resourceType, label string) *hcledit.Node {
	block := cmp.Or(builtIn(resourceType), &hcledit.Node{Name: "resource"}).Clone()
	block.Labels = []string{resourceType, label}
	return block
}

// recipe returns the model for a block: a built-in one, else the documentation's example, else nil.
func (w *Work) recipe(top *hcledit.Node) *hcledit.Node {
	if top.Name != "resource" {
		return nil
	}
	if recipe, known := w.recipes[top.Type()]; known {
		return recipe
	}
	recipe := builtIn(top.Type())
	if recipe == nil && w.in.Example != nil {
		recipe = exampleOf(w.in.Example(top.Type()), top.Type())
	}
	recipe = withNewlyRequired(recipe, top.Type(), w.in.Schemas.Of(top))
	w.recipes[top.Type()] = recipe
	return recipe
}

// withNewlyRequired adds to a recipe the arguments that only some versions require, from the type's block named "required". Other versions
// must not get them, because older ones do not have them at all.
func withNewlyRequired(recipe *hcledit.Node, resourceType string, schema *tfjson.SchemaBlock) *hcledit.Node {
	extra := builtIns().Find(resourceType + ".required")
	if extra == nil {
		return recipe
	}
	for _, c := range extra.Body {
		if hcledit.Lookup(schema, c.Key()).Required() && recipe.Child(c.Key()) == nil {
			recipe = cmp.Or(recipe, &hcledit.Node{Name: extra.Name, Labels: extra.Labels}).Clone()
			recipe.Add(c.Clone())
		}
	}
	return recipe
}

func exampleOf(src, resourceType string) *hcledit.Node {
	file, err := hcledit.Parse(src)
	if err != nil {
		return nil
	}
	blocks := file.OfType(resourceType)
	i := slices.IndexFunc(blocks, func(n *hcledit.Node) bool { return n.Name == "resource" })
	if i < 0 {
		return nil
	}
	for _, p := range blocks[i].Inside() {
		if p.IsMeta() || p.Path == "tags" {
			p.Cut()
		} else if !p.Node.IsBlock() {
			p.Node.Expr = file.Inline(p.Node.Expr)
		}
	}
	return blocks[i]
}

// adopt rewrites the references in a recipe's expression so that they point to this configuration's resources.
func (w *Work) adopt(top *hcledit.Node, expr string) string {
	return hcledit.Rewrite(expr, func(ref hcledit.Ref) string {
		if w.in.Schemas.Block("resource", ref.Root()) == nil {
			return ""
		}
		if address := w.parent(top, ref.Root()); address != "" {
			return address + ref.Rest
		}
		return ""
	})
}

// Essential reports whether a real account would need an argument even though the simulator works without it. That is so for the
// provider's own settings, for what a cloud recipe has, and for the names by which nested blocks refer to each other.
func Essential(p hcledit.Place, cloud bool) bool {
	if p.Top.Name == "provider" {
		return len(p.Top.Labels) == 1 && builtIns().Find("provider."+p.Top.Labels[0]).Child(p.Path) != nil
	}
	if !cloud || p.Top.Name != "resource" {
		return false
	}
	if builtIn(p.Top.Type()).Follow(p.Path) != nil {
		return true
	}
	block, refers := strings.CutSuffix(p.Node.Name, "_name")
	return refers && slices.ContainsFunc(p.Top.Body, func(c *hcledit.Node) bool { return c.Name == block && c.Get("name") == p.Node.Expr })
}
