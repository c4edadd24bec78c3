package azure

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// scope is what rules about the object with this id see.
func (c *call) scope(id string, self map[string]any) rulebook.Scope {
	query := map[string]any{}
	for name, values := range c.URL.Query() {
		query[name] = values[0]
	}
	location := tree.Text(self, "location")
	for above := parentOf(id); location == "" && above != ""; above = parentOf(above) {
		location = tree.Text(c.store.get(above), "location")
	}
	return rulebook.Scope{
		Location: location,
		ID:       id, Self: self, Old: c.store.get(id), Parent: c.storedAncestor(id), Body: c.body, Query: query,
		Get:  func(id string) any { return filled(id, c.store.get(id)) },
		List: func(collection string) any { return bodies(c.store.members(collection)) },
		All: func(pattern string) any {
			return bodies(c.store.under("", func(o *object) bool { return rulebook.Matches(pattern, subject(o.id)) }))
		},
		Referrers: func(pattern string) any {
			return bodies(c.store.under("", func(o *object) bool { return rulebook.Matches(pattern, subject(o.id)) && mentions(o.body, id) }))
		},
	}
}

func (c *call) storedAncestor(id string) map[string]any {
	for id = parentOf(id); id != ""; id = parentOf(id) {
		if body := c.store.get(id); body != nil {
			return body
		}
	}
	return nil
}

func bodies(objects []*object) []any {
	list := make([]any, len(objects))
	for i, o := range objects {
		list[i] = filled(o.id, o.body)
	}
	return list
}

func mentions(value any, id string) bool {
	switch value := value.(type) {
	case string:
		return strings.EqualFold(value, id)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return mentions(item, id) })
	case map[string]any:
		return mentions(slices.Collect(maps.Values(value)), id)
	}
	return false
}
