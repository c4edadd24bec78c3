package azure

import (
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) read() backend.Response {
	if !isCollection(c.path) {
		c.stock(path.Dir(c.path))
	}
	op := apitypes.Find(http.MethodGet, c.path)
	switch {
	case op != nil && op.Answer != "" && c.store.get(c.path) == nil, op == nil && isCollection(c.path) && c.store.get(c.path) == nil:
		return c.list(op)
	case c.exists(c.path):
		return c.succeed(false, c.view(c.path))
	case op != nil && c.Method == http.MethodGet && isCatalogue(c.path):
		return gap("the simulator does not have Azure's own %s", typeOf(c.path))
	}
	return notFound(c.path)
}

// isCatalogue reports whether a path names something that only Azure can supply, such as a list of SKUs.
// That is so if no client can create it and it belongs to no resource of the run.
func isCatalogue(id string) bool {
	return !strings.Contains(id, "/resourceGroups") && !strings.Contains(strings.ToLower(typeOf(id)), "/deleted") &&
		apitypes.Find(http.MethodPut, id) == nil
}

// exists reports whether there is an object. It first makes one that Azure creates along with its parent.
// Such an object is known by having a fixed name and no delete operation.
func (c *call) exists(id string) bool {
	if c.store.get(id) != nil {
		return true
	}
	implicit, decided := c.flag(id, rulebook.Exists).(bool)
	if op := apitypes.Find(http.MethodGet, id); !decided && op != nil {
		name := strings.ToLower(path.Base(id))
		fixed := op.FixedName() || name == "default" || name == "current"
		implicit = fixed && apitypes.Find(http.MethodDelete, id) == nil && !isCatalogue(id)
	}
	if implicit {
		c.write(id, map[string]any{})
	}
	return implicit
}

// view returns an object as it is read.
func (c *call) view(id string) map[string]any { return tree.CloneObject(c.dress(id, c.gather(id))) }

// gather returns a copy of a stored object, with what it shows of other objects.
func (c *call) gather(id string) map[string]any {
	body := tree.Duplicate(c.store.get(id))
	scope := c.scope(id, body)
	for _, rule := range c.book.On("", subject(id)) {
		if (!rule.Has(rulebook.Inline) && !rule.Has(rulebook.View)) || !rule.Holds(scope) {
			continue
		}
		for _, collection := range rulebook.Strings(c.value(rule, rulebook.Inline, scope)) {
			c.lean(rule)
			children := []any{}
			for _, child := range c.store.members(id + "/" + collection) {
				children = append(children, c.dress(child.id, c.gather(child.id)))
			}
			tree.Visit(body, "properties."+collection, true, func(holder map[string]any, name string) { holder[name] = children })
		}
		c.assign(rule, rulebook.View, scope)
	}
	return body
}
