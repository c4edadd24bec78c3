package google

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) query() map[string]any {
	query := map[string]any{}
	for name, values := range c.URL.Query() {
		query[name] = values[0]
	}
	return query
}

// scope is what rules about the object with this id see.
func (c *call) scope(id string, self map[string]any) rulebook.Scope {
	bodies := func(ids []string) any {
		list := []any{}
		for _, id := range ids {
			list = append(list, c.objects[id])
		}
		return list
	}
	return rulebook.Scope{
		ID: id, Self: self, Old: c.objects[id], Parent: c.objects[path.Dir(path.Dir(id))], Body: c.body, Query: c.query(),
		Get:  func(id string) any { return c.objects[id] },
		List: func(collection string) any { return bodies(c.members(collection)) },
		All: func(pattern string) any {
			return bodies(slices.DeleteFunc(tree.Keys(c.objects), func(id string) bool {
				return c.objects[id] == nil || !rulebook.Matches(pattern, id)
			}))
		},
	}
}

func (c *call) value(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) any {
	value, err := rule.Value(effect, scope)
	c.broken = cmp.Or(c.broken, err)
	return value
}

// flag returns the value that the last matching rule gives to an effect for this id, or nil.
func (c *call) flag(id string, effect rulebook.Effect) any {
	for _, rule := range slices.Backward(c.book.On("", id)) {
		if scope := c.scope(id, nil); rule.Has(effect) && rule.Holds(scope) {
			c.lean(rule)
			return c.value(rule, effect, scope)
		}
	}
	return nil
}

func (c *call) assign(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) {
	c.broken = cmp.Or(c.broken, rule.Assign(effect, scope, func(string) { c.lean(rule) }))
}

func (c *call) refusal(rule *rulebook.Rule, scope rulebook.Scope) backend.Response {
	c.lean(rule)
	fields := c.value(rule, rulebook.Refuse, scope)
	given, _ := tree.At(fields, "status").(json.Number)
	status, _ := strconv.Atoi(given.String())
	if status < http.StatusBadRequest || status > 599 {
		status = http.StatusBadRequest
	}
	return refuse(status, tree.Text(fields, "code"), "%s", tree.Text(fields, "message"))
}

// byRule answers a request for which there is a rule. If several rules match, the last one wins.
func (c *call) byRule() (backend.Response, bool) {
	id := c.actedOn()
	for _, rule := range slices.Backward(c.book.On(c.Method, c.id)) {
		exists := c.exists(id)
		scope := c.scope(id, tree.Duplicate(c.objects[id]))
		switch {
		case !rule.Holds(scope):
			continue
		case rule.Has(rulebook.Refuse):
			return c.refusal(rule, scope), true
		case rule.Has(rulebook.Set) && !exists:
			return notFound(id), true
		case rule.Has(rulebook.Set):
			c.assign(rule, rulebook.Set, scope)
			c.write(id, scope.Self)
		}
		c.lean(rule)
		c.writeOthers(rule, rulebook.Update, scope)
		if rule.Has(rulebook.Answer) {
			return c.succeed(id, c.value(rule, rulebook.Answer, scope)), true
		}
		return c.succeed(id, c.view(id)), true
	}
	return backend.Response{}, false
}

// stock makes the objects that Google itself keeps in a collection.
func (c *call) stock(collection string) {
	for _, rule := range c.book.On("", collection) {
		if scope := c.scope(collection, nil); rule.Has(rulebook.Stock) && rule.Holds(scope) {
			c.writeOthers(rule, rulebook.Stock, scope)
		}
	}
}

// writeOthers carries out Children or Stock, which make the objects that have never been there,
// or Update, which replaces them. Paths are relative, or whole ids. Null deletes.
func (c *call) writeOthers(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) {
	children := tree.Object(c.value(rule, effect, scope))
	for _, name := range tree.Keys(children) {
		id := name
		if !strings.HasPrefix(name, c.service+"/") {
			id = scope.ID + "/" + name
		}
		switch _, known := c.objects[id]; {
		case children[name] == nil:
			c.remove(id)
		case effect == rulebook.Update || !known || scope.Old == nil && effect == rulebook.Children && c.objects[id] == nil:
			c.write(id, tree.CloneObject(children[name]))
		}
		c.lean(rule)
	}
}
