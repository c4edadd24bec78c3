package azure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

func (c *call) value(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) any {
	value, err := rule.Value(effect, scope)
	c.broken = cmp.Or(c.broken, err)
	return value
}

// assign carries out an effect that maps paths to values, on scope.Self.
func (c *call) assign(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) {
	c.broken = cmp.Or(c.broken, rule.Assign(effect, scope, func(path string) { c.touch(rule, scope.ID, path) }))
}

// flag returns the value that the last matching rule gives to an effect for this object, or nil.
func (c *call) flag(id string, effect rulebook.Effect) any {
	for _, rule := range slices.Backward(c.book.On("", subject(id))) {
		if !rule.Has(effect) {
			continue
		}
		if scope := c.scope(id, nil); rule.Holds(scope) {
			c.lean(rule)
			return c.value(rule, effect, scope)
		}
	}
	return nil
}

func (c *call) refusal(rule *rulebook.Rule, scope rulebook.Scope) backend.Response {
	c.lean(rule)
	fields := c.value(rule, rulebook.Refuse, scope)
	status := c.statusOf(rule, tree.At(fields, "status"), http.StatusBadRequest)
	return refuse(status, tree.Text(fields, "code"), "%s", tree.Text(fields, "message"))
}

func (c *call) statusOf(rule *rulebook.Rule, value any, otherwise int) int {
	if value == nil {
		return otherwise
	}
	number, _ := value.(json.Number)
	status, err := strconv.Atoi(number.String())
	if err != nil || status < 200 || status > 599 {
		c.broken = fmt.Errorf("rule %q: %v is not an HTTP status", rule.Name, value)
		return otherwise
	}
	return status
}

// byRule answers a request for which there is a rule. If several rules match, the last one wins.
func (c *call) byRule() (backend.Response, bool) {
	id := c.path
	if managed(id) && isCollection(id) {
		id = parentOf(id)
	}
	for _, rule := range slices.Backward(c.book.On(c.Method, subject(c.path))) {
		scope := c.scope(id, c.store.get(id))
		if !rule.Holds(scope) {
			continue
		}
		if missing := c.missingAncestor(c.path); missing != "" {
			return notFound(missing), true
		}
		if rule.Has(rulebook.Refuse) {
			return c.refusal(rule, scope), true
		}
		c.lean(rule)
		if rule.Has(rulebook.Set) && scope.Self != nil {
			scope.Self = tree.Duplicate(scope.Self)
			c.assign(rule, rulebook.Set, scope)
			c.store.put(id, scope.Self)
		}
		c.writeOthers(rule, rulebook.Update, scope)
		answer := c.value(rule, rulebook.Answer, scope)
		response := c.succeed(false, answer)
		if rule.Has(rulebook.Status) {
			response = reply(c.statusOf(rule, c.value(rule, rulebook.Status, scope), http.StatusOK), answer)
		}
		headers := tree.Object(c.value(rule, rulebook.Headers, scope))
		for name := range headers {
			response.Header.Set(name, tree.Text(headers, name))
		}
		if text, ok := answer.(string); ok && headers["Content-Type"] != nil {
			response.Body = []byte(text)
		}
		return response, true
	}
	return backend.Response{}, false
}

// stock makes and returns the objects that Azure itself keeps in a collection.
func (c *call) stock(collection string) (objects []*object) {
	for _, rule := range c.book.On("", subject(collection)) {
		if !rule.Has(rulebook.Stock) {
			continue
		}
		if scope := c.scope(collection, nil); rule.Holds(scope) {
			objects = append(objects, c.writeOthers(rule, rulebook.Stock, scope)...)
		}
	}
	return objects
}

// writeOthers carries out Children or Stock, which make the objects that are absent,
// or Update, which replaces them. Paths are relative, or whole ids. Null deletes.
func (c *call) writeOthers(rule *rulebook.Rule, effect rulebook.Effect, scope rulebook.Scope) (named []*object) {
	children := tree.Object(c.value(rule, effect, scope))
	for _, path := range tree.Keys(children) {
		id := path
		if !managed(path) {
			id = scope.ID + "/" + path
		}
		switch {
		case children[path] == nil:
			c.store.remove(id)
		case effect == rulebook.Update || c.store.get(id) == nil:
			c.write(id, tree.CloneObject(children[path]))
		}
		c.lean(rule)
		if o := c.store.find(id); o != nil {
			named = append(named, o)
		}
	}
	return named
}
