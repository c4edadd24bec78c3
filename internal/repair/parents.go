package repair

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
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
		at := slices.IndexFunc(file.Body, func(n *hcledit.Node) bool { return n.Type() != "" })
		file.Body = slices.Insert(file.Body, max(at, 0), block.Clone())
	}
	w.added[block.Address()], w.lossy = true, true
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
	return builtIn(top.Type()) != nil || slices.ContainsFunc(slices.Collect(maps.Values(schema.Attributes)), func(a *tfjson.SchemaAttribute) bool { return a.Required })
}

// createLookups turns each lookup into a resource, since the run's cloud starts empty.
// A lookup that the symptom is about stays, and gets a resource to find.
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
				each.Rewrite(func(ref hcledit.Ref) string {
					if ref.Address == address {
						return made.Address() + ref.Rest
					}
					return ""
				})
			}
			w.note("%s stands for %s: the run's cloud starts empty.", made.Address(), address)
		}
	}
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
	return w.newParent(resourceType, zoneName(resourceType, w.configs()[0].Inline(child.Get("name"))))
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

// link is how an argument refers to a parent.
type link struct {
	resourceType, attribute string
	many                    bool
}

func (l link) to(address string) string {
	switch {
	case address == "":
		return ""
	case l.many:
		return "[" + address + "." + l.attribute + "]"
	}
	return address + "." + l.attribute
}

var linking = regexp.MustCompile(`^(\w+?)_(?:resource_)?(id|name|arn)(s?)$`)

// parentOf tells from an argument's name which type of resource it refers to, if any.
func (w *Work) parentOf(top *hcledit.Node, path string) link {
	name := lastName(path)
	if !w.inCloud(top.Type()) {
		return link{}
	}
	if expr := builtIns().Definition("local." + w.provider() + "_" + name); expr != "" {
		ref := hcledit.Refs(expr)[0]
		return link{ref.Root(), strings.TrimPrefix(ref.Rest, "."), strings.HasPrefix(expr, "[")}
	}
	m := linking.FindStringSubmatch(name)
	if m == nil || (m[2] != "name" && identifier.MatchString(name)) || (m[2] == "name" && path != name) {
		return link{}
	}
	// "storage_account_id" names a whole type, "server_id" one that shares the block's
	// prefix, and "primary_subnet_id" one with a word before it.
	own, words := strings.Split(top.Type(), "_"), strings.Split(m[1], "_")
	for skip := range words {
		noun := strings.Join(words[skip:], "_")
		for n := len(own); n > 0; n-- {
			prefix := strings.Join(own[:n], "_")
			for _, candidate := range []string{prefix + "_" + noun, prefix} {
				fits := strings.HasSuffix(candidate, "_"+noun) && (candidate != top.Type() || m[2] != "name")
				if fits && w.in.Schemas.Block("resource", candidate) != nil {
					return link{candidate, m[2], m[3] != ""}
				}
			}
		}
		if m[2] == "name" {
			break
		}
		if candidate := w.typeEndingIn(noun); candidate != "" && len(words)-skip > 1 {
			return link{candidate, m[2], m[3] != ""}
		}
	}
	return link{}
}

// typeEndingIn returns the provider's shortest resource type with that ending.
func (w *Work) typeEndingIn(noun string) string {
	schema := w.in.Schemas[w.provider()]
	if schema == nil {
		return ""
	}
	types := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.ResourceSchemas)), func(t string) bool { return !strings.HasSuffix(t, "_"+noun) })
	if len(types) == 0 {
		return ""
	}
	return slices.MinFunc(types, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

var objectID = regexp.MustCompile(`(?i)^"(/subscriptions/|(vpc|subnet|sg)-)`)

// declareLiteralParents makes the objects that the report names by a literal name or id, and refers to them.
func (w *Work) declareLiteralParents() {
	for _, file := range w.steps {
		for _, p := range file.Places() {
			l := w.parentOf(p.Top, p.Path)
			if l.resourceType == "" || p.Top.Name != "resource" || p.Node.IsBlock() || p.IsMeta() {
				continue
			}
			literal := hcledit.Fold(file.Inline(p.Node.Expr))
			elements, rejoin := hcledit.Elements(literal)
			if rejoin == nil {
				elements, rejoin = []string{literal}, func(one []string) string { return one[0] }
			}
			made := false
			for i, element := range elements {
				if address := w.literalParent(file, p, l, element); address != "" {
					elements[i], made = address+"."+l.attribute, true
				}
			}
			if made {
				p.Node.Expr = rejoin(elements)
				w.assume(p.Top.Address(), "%s refers to %s, since the run's cloud starts empty.", spot{p.Top.Address(), p.Path}, brief(p.Node.Expr))
			}
		}
	}
}

func (w *Work) literalParent(file *hcledit.Node, p hcledit.Place, l link, literal string) string {
	if _, constant := hcledit.StringOf(literal); !constant {
		return ""
	}
	key := l.resourceType + " " + strings.ToLower(literal)
	switch {
	case w.stands[key] != "":
	case l.attribute == "name" && (hcledit.Lookup(w.in.Schemas.Of(p.Top), p.Path).Required() || builtIn(l.resourceType) != nil):
		for _, top := range file.OfType(l.resourceType) {
			if top.Name == "resource" && strings.EqualFold(hcledit.Fold(file.Inline(top.Get("name"))), literal) && top.Child("count") == nil {
				return top.Address()
			}
		}
		w.stands[key] = w.newParent(l.resourceType, literal)
	// The way in which an id is written can be the bug.
	case l.attribute == "id" && objectID.MatchString(literal) && (!w.isSubject(p.Top) || !w.sc.Symptom.Names(p.Path) || len(w.steps.Edited(p.Top.Address())) > 0):
		w.stands[key] = w.newParent(l.resourceType, "")
	}
	return w.stands[key]
}
