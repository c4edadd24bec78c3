package repair

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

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
	// The type is looked for in three ways: "storage_account_id" spells it out, "server_id" shares the prefix of the block's own type, and
	// "primary_subnet_id" has an extra word in front.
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
		// Many arguments that end in _name refer to no resource, so an optional one is not matched by a type's ending alone.
		loose := m[2] != "name" || hcledit.Lookup(w.in.Schemas.Of(top), path).Required()
		if candidate := w.typeEndingIn(words[skip:]); loose && candidate != "" && candidate != top.Type() && len(words)-skip > 1 {
			return link{candidate, m[2], m[3] != ""}
		}
		if m[2] == "name" {
			break
		}
	}
	return link{}
}

// typeEndingIn returns the provider's shortest resource type that ends in the words, perhaps with one more between two of them.
func (w *Work) typeEndingIn(words []string) string {
	schema := w.in.Schemas[w.provider()]
	if schema == nil {
		return ""
	}
	ending := regexp.MustCompile("_" + strings.Join(words, "_(?:[a-z]+_)?") + "$")
	types := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.ResourceSchemas)), func(t string) bool {
		return !strings.HasSuffix(t, words[len(words)-1]) || !ending.MatchString(t)
	})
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
	// An id that the symptom names is left as it is, because the way in which it is written can be the bug.
	case l.attribute == "id" && objectID.MatchString(literal) &&
		(!w.isSubject(p.Top) || !w.sc.Symptom.Names(p.Path) || len(w.edited[p.Top.Address()]) > 0):
		w.stands[key] = w.newParent(l.resourceType, "")
	}
	return w.stands[key]
}

// alignScopes puts a child and the parent that it names into the same scope, such as a resource group. It changes only a scope that repair
// itself made up.
func (w *Work) alignScopes() {
	for _, file := range w.steps {
		for _, child := range slices.Backward(file.Body) {
			named := slices.DeleteFunc(slices.Clone(child.Body), func(c *hcledit.Node) bool {
				return c.IsBlock() || w.parentOf(child, c.Name).attribute != "name" || len(hcledit.Refs(c.Expr)) != 1
			})
			for _, toParent := range named {
				refs := hcledit.Refs(toParent.Expr)
				if len(refs) == 0 {
					continue // aligned with a literal just now
				}
				parent := file.Find(refs[0].Address)
				for _, scope := range named {
					if len(hcledit.Refs(scope.Expr)) == 0 {
						continue
					}
					switch theirs := parent.Child(scope.Name); {
					case theirs == nil || theirs.IsBlock():
					// A child that takes its scope from the parent is aligned already.
					case file.Needs(hcledit.Refs(scope.Expr)[0].Address)[parent.Address()]:
					case w.added[parent.Address()] && !w.added[child.Address()]:
						theirs.Expr = scope.Expr
					case w.guessed[spot{child.Address(), scope.Name}] > 0:
						scope.Expr = theirs.Expr
					}
				}
			}
		}
	}
}
