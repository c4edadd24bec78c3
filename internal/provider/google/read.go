package google

import (
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) read() backend.Response {
	switch {
	case c.exists(c.id):
		return backend.JSON(http.StatusOK, c.view(c.id))
	case !c.method.Named() || c.isCatalogue(path.Dir(c.id)):
		return gap("the simulator does not have Google's own %s", relative(c.id))
	}
	return notFound(c.id)
}

// isCatalogue reports whether only Google can fill a collection, since no client can write to it.
func (c *call) isCatalogue(collection string) bool {
	return c.find(http.MethodPost, collection) == nil && c.find(http.MethodDelete, collection+"/x") == nil &&
		c.find(http.MethodPatch, collection+"/x") == nil
}

// exists reports whether there is an object. It first makes one that is there beforehand: that of a rule, or a
// parent's settings, which are known by having a fixed name and a way to be changed.
func (c *call) exists(id string) bool {
	if body, known := c.objects[id]; known {
		return body != nil
	}
	implicit, decided := c.flag(id, rulebook.Exists).(bool)
	if get := c.find(http.MethodGet, id); !decided && get != nil && !get.Named() && !get.Lists() {
		implicit = c.find(http.MethodPatch, id) != nil || c.find(http.MethodPut, id) != nil
	}
	if implicit {
		c.write(id, map[string]any{})
	}
	return implicit
}

// view returns an object as it is read.
func (c *call) view(id string) map[string]any {
	scope := c.scope(id, tree.Duplicate(c.objects[id]))
	for _, rule := range c.book.On("", id) {
		if rule.Has(rulebook.View) && rule.Holds(scope) {
			c.assign(rule, rulebook.View, scope)
		}
	}
	return tree.CloneObject(scope.Self)
}

// members returns the ids in a collection, by name as Google lists them.
func (s *Simulator) members(collection string) (ids []string) {
	for _, id := range tree.Keys(s.objects) {
		if path.Dir(id) == collection && s.objects[id] != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *call) list() backend.Response {
	c.stock(c.id)
	items := []any{}
	for _, id := range c.members(c.id) {
		if item := c.view(id); c.asked(item) {
			items = append(items, item)
		}
	}
	switch {
	case len(items) == 0 && c.isCatalogue(c.id):
		return gap("the simulator does not have Google's own %s", relative(c.id))
	case len(items) > 0 && c.URL.Query().Get("filter") != "":
		return gap("the simulator does not evaluate the filter %q", c.URL.Query().Get("filter"))
	}
	// The list is the answer's field that is named like the collection, or else any that holds objects.
	answer, schema := map[string]any{}, c.api.Schemas[c.method.Response]
	for _, name := range append([]string{path.Base(c.id), "items"}, tree.Keys(schema)...) {
		if schema[name].List && schema[name].Ref != "" && len(items) > 0 {
			answer[name] = items
			break
		}
	}
	return backend.JSON(http.StatusOK, answer)
}

// asked reports whether an item has the values that the query gives for its fields.
func (c *call) asked(item map[string]any) bool {
	for name, values := range c.URL.Query() {
		if value, has := item[name].(string); has && !strings.EqualFold(value, values[0]) {
			return false
		}
	}
	return true
}
