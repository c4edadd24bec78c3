package repair

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// maxAdded bounds the parents that one scenario gets.
const maxAdded = 30

// declareReferenced declares the resources and data sources that are referred to and not shown.
func (w *Work) declareReferenced() {
	type wanted struct{ mode, resourceType, label string }
	var missing []wanted
	for _, file := range w.steps {
		for _, p := range file.Places() {
			if p.IsMeta() || p.Top.Type() == "" {
				continue
			}
			for _, ref := range dangling(file, p.Top, p.Node.Expr) {
				names := strings.Split(ref.Address, ".")
				switch elsewhere := w.steps.Find(ref.Address); {
				case elsewhere.Type() != "" && file.Find(ref.Address) == nil:
					file.Add(elsewhere.Clone())
				case len(names) == 2:
					missing = append(missing, wanted{"resource", names[0], names[1]})
				case len(names) == 3:
					missing = append(missing, wanted{names[0], names[1], names[2]})
				}
			}
		}
	}
	// All are declared before any is filled in, so that they can be each other's parents.
	for _, m := range missing {
		block := &hcledit.Node{Name: m.mode, Labels: []string{m.resourceType, m.label}}
		own := hcledit.ProviderName(m.resourceType) == w.provider()
		if w.steps.Find(block.Address()) == nil && w.in.Schemas.Of(block) != nil && (own || builtIn(m.resourceType) != nil) && w.declare(block) {
			w.unindex(block.Address())
		}
	}
}

// declare adds a block to every step. addRequired fills it in.
func (w *Work) declare(block *hcledit.Node) bool {
	if len(w.added) >= maxAdded {
		return false
	}
	for _, file := range w.configs() {
		at := slices.IndexFunc(file.Body, func(n *hcledit.Node) bool { return n.Type() != "" && !w.added[n.Address()] })
		file.Body = slices.Insert(file.Body, max(at, 0), block.Clone())
	}
	w.added[block.Address()] = true
	w.madeUp()
	if block.Name == "resource" || !w.isLookup(block) {
		w.note("Added %s, which the report needs and does not show.", block.Address())
	}
	return true
}

// isLookup reports whether a data source reads an object that somebody must have made before.
func (w *Work) isLookup(top *hcledit.Node) bool {
	schema := w.in.Schemas.Of(top)
	if top.Name != "data" || !w.inCloud(top.Type()) || schema == nil || w.in.Schemas.Block("resource", top.Type()) == nil {
		return false
	}
	required := func(a *tfjson.SchemaAttribute) bool { return a.Required }
	return builtIn(top.Type()) != nil || w.unfound[top.Address()] ||
		slices.ContainsFunc(slices.Collect(maps.Values(schema.Attributes)), required)
}

// createLookups turns each lookup into a resource, since the run's cloud starts empty.
// A lookup that the symptom is about is kept, and a resource is added for it to find.
func (w *Work) createLookups() {
	for _, file := range w.steps {
		for _, data := range slices.Clone(file.Body) {
			address := data.Address()
			if !w.isLookup(data) || w.stands[address] != "" || w.findsDeclared(data) {
				continue
			}
			made := &hcledit.Node{Name: "resource", Labels: []string{data.Type(), w.freeLabel(data.Type(), data.Labels[1])}}
			for _, c := range data.Body {
				if !c.IsBlock() && c.Name != "id" && hcledit.Lookup(w.in.Schemas.Of(made), c.Name).Settable() {
					made.Add(c)
				}
			}
			if !w.declare(made) {
				continue
			}
			w.stands[address] = made.Address()
			if w.isSubject(data) && strings.HasPrefix(w.sc.Symptom.Address, "data.") {
				w.lookUp(address, made)
				continue
			}
			w.unindex(address)
			for _, each := range w.steps {
				each.Remove(func(n *hcledit.Node) bool { return n.Address() == address })
				each.Rewrite(hcledit.Redirect(address, made.Address()))
			}
			w.note("%s stands for %s: the run's cloud starts empty.", made.Address(), address)
		}
	}
}

// createUnfound takes a data source that found nothing for a lookup, though its schema does not show that it is one.
func (w *Work) createUnfound(f Fault) bool {
	top := w.steps.Find(f.Block)
	if top.Name != "data" || f.Path != "" || w.isSubject(top) || w.isLookup(top) {
		return false
	}
	w.unfound[f.Block] = true
	w.createLookups()
	return w.stands[f.Block] != ""
}

// findsDeclared reports whether a data source reads a resource of its type that the configuration makes.
func (w *Work) findsDeclared(data *hcledit.Node) bool {
	return slices.ContainsFunc(data.Refs(), func(ref hcledit.Ref) bool { return ref.Root() == data.Type() })
}

func (w *Work) lookUp(address string, made *hcledit.Node) {
	for _, file := range w.steps {
		data := file.Find(address)
		if data == nil {
			continue
		}
		for _, c := range made.Body {
			data.Set(c.Name, made.Address()+"."+c.Name)
		}
		data.Set("depends_on", "["+made.Address()+"]")
	}
}

func (w *Work) freeLabel(resourceType, label string) string {
	free := label
	for n := 2; w.steps.Find(resourceType+"."+free) != nil; n++ {
		free = fmt.Sprintf("%s_%d", label, n)
	}
	return free
}

// parent returns the address of a resource of that type for a block to refer to, and declares one if need be.
func (w *Work) parent(child *hcledit.Node, resourceType string) string {
	for _, top := range w.configs()[0].OfType(resourceType) {
		everywhere := !slices.ContainsFunc(w.configs(), func(file *hcledit.Node) bool { return file.Find(top.Address()) == nil })
		single := top.Child("count") == nil && top.Child("for_each") == nil
		if top.Name == "resource" && everywhere && single && !w.steps.Needs(top.Address())[child.Address()] {
			return top.Address()
		}
	}
	return w.newParent(resourceType, "")
}

func (w *Work) newParent(resourceType, name string) string {
	block := &hcledit.Node{Name: "resource", Labels: []string{resourceType, w.freeLabel(resourceType, "example")}}
	if name != "" {
		block.Set("name", name)
	}
	if w.in.Schemas.Of(block) == nil || !w.declare(block) {
		return ""
	}
	return block.Address()
}

// putParentsFirst orders the added blocks so that each comes after those that it refers to.
func (w *Work) putParentsFirst() {
	for _, file := range w.steps {
		isAdded := func(n *hcledit.Node) bool { return w.added[n.Address()] }
		at := slices.IndexFunc(file.Body, isAdded)
		if at < 0 {
			continue
		}
		added := slices.DeleteFunc(slices.Clone(file.Body), func(n *hcledit.Node) bool { return !isAdded(n) })
		slices.SortStableFunc(added, func(a, b *hcledit.Node) int { return len(file.Needs(a.Address())) - len(file.Needs(b.Address())) })
		file.Remove(isAdded)
		file.Body = slices.Insert(file.Body, at, added...)
	}
}
