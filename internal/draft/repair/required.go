package repair

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// addRequired gives each block the arguments and nested blocks that its schema requires.
func (w *Work) addRequired() {
	var blocks []*hcledit.Node
	sketchy := map[string]bool{}
	for _, top := range w.steps.All().Body {
		willBeCreated := w.isLookup(top) && w.stands[top.Address()] == "" && !w.findsDeclared(top)
		if top.Type() != "" && w.in.Schemas.Of(top) != nil && !willBeCreated {
			blocks = append(blocks, top)
			sketchy[top.Address()] = sketchy[top.Address()] || w.isSketch(top)
		}
	}
	for _, top := range blocks {
		if sketchy[top.Address()] {
			w.followRecipe(top, w.in.Schemas.Of(top))
		}
		w.require(top, top, "", w.in.Schemas.Of(top))
	}
}

// isSketch reports whether a block was just added, or is a cloud resource that the reporter abridged. Such a block gets everything in its
// recipe, and not only what the schema requires.
func (w *Work) isSketch(top *hcledit.Node) bool {
	lacking := len(missing(top, w.in.Schemas.Of(top)))
	if w.added[top.Address()] {
		return lacking > 0 || len(top.Body) == 0
	}
	return (lacking > 1 || len(top.Body) == 0) && w.inCloud(top.Type())
}

// missing returns the required names that a block lacks.
func missing(block *hcledit.Node, schema *tfjson.SchemaBlock) []string {
	return slices.DeleteFunc(names(schema), func(name string) bool {
		return !hcledit.Lookup(schema, name).Required() || block.Child(name) != nil
	})
}

func names(schema *tfjson.SchemaBlock) []string {
	return slices.Concat(slices.Sorted(maps.Keys(schema.Attributes)), slices.Sorted(maps.Keys(schema.NestedBlocks)))
}

func (w *Work) followRecipe(top *hcledit.Node, schema *tfjson.SchemaBlock) {
	recipe := w.recipe(top)
	if recipe == nil {
		return
	}
	for _, c := range recipe.Body {
		field := hcledit.Lookup(schema, c.Key())
		// Leaving an optional argument out may be the reporter's edit.
		if top.Child(c.Key()) == nil && field.Settable() && (field.Required() || !w.pinned(top, c.Key())) {
			w.add(top, top, c.Key())
		}
	}
}

func (w *Work) require(top, block *hcledit.Node, prefix string, schema *tfjson.SchemaBlock) {
	for _, name := range missing(block, schema) {
		if !w.reportsMissing(top, join(prefix, name)) {
			w.add(top, block, join(prefix, name))
		}
	}
	for _, c := range block.Body {
		if nested := schema.NestedBlocks[c.Key()]; nested != nil && c.IsBlock() {
			w.require(top, c.Content(), join(prefix, c.Key()), nested.Block)
		}
	}
}

// reportsMissing reports whether the bug is that the provider asks for this argument.
func (w *Work) reportsMissing(top *hcledit.Node, path string) bool {
	s := w.sc.Symptom
	return s.Kind == scenario.Error && w.isSubject(top) && s.Names(path) && strings.Contains(s.Signature, "is required, but no definition")
}

// add gives a block within top the argument or nested block at a path.
func (w *Work) add(top, block *hcledit.Node, path string) {
	at, name := spot{top.Address(), path}, lastName(path)
	field := hcledit.Lookup(w.in.Schemas.Of(top), path)
	if field.Block == nil {
		if pasted := w.pasted(at); pasted != "" {
			block.Set(name, pasted)
			w.note("Took %s from the pasted plan: %s.", at, brief(pasted))
			return
		}
		quoted := strings.Contains(name, "_") && slices.Contains(mention.FindAllString(w.sc.Symptom.Signature, -1), name)
		if w.isSubject(top) && (slices.Contains(w.sc.Symptom.Attributes, path) || quoted) {
			w.caveats.Add(scenario.Guessed, "The value of %s, which the report is about, had to be made up.", at)
		}
		w.guess(at, block.Set(name, w.value(top, path, true)).Expr)
		return
	}
	nested := &hcledit.Node{Name: name}
	block.Add(nested)
	w.guessed[at] = 1
	w.assume(at.address, "Added the block %s, which the report does not show.", at)
	if model := w.recipe(top).Follow(path); model != nil {
		quiet := len(w.notes)
		for _, c := range model.Body {
			if nested.Child(c.Key()) == nil && hcledit.Lookup(field.Block.Block, c.Key()).Settable() {
				w.add(top, nested, join(path, c.Key()))
			}
		}
		w.notes = slices.Concat(w.notes[:quiet], slices.DeleteFunc(slices.Clone(w.notes[quiet:]), func(n scenario.Assumption) bool {
			return strings.Contains(n.Text, " "+path+".")
		}))
	}
	w.require(top, nested, path, field.Block.Block)
}
