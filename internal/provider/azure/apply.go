package azure

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

func (c *call) value(rule *rules.Rule, effect rules.Effect, scope rules.Scope) any {
	value, err := rule.Value(effect, scope)
	if c.broken == nil {
		c.broken = err
	}
	return value
}

// flag returns the value that the last matching rule gives to an effect for this object, or nil.
func (c *call) flag(id string, effect rules.Effect) any {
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

// assign carries out an effect that maps paths to values, on scope.Self.
func (c *call) assign(rule *rules.Rule, effect rules.Effect, scope rules.Scope) {
	values := asObject(c.value(rule, effect, scope))
	for _, path := range sortedKeys(values) {
		if values[path] == nil {
			continue
		}
		visit(scope.Self, path, true, func(holder map[string]any, name string) {
			// Clients send "" for text that they were not given.
			if effect != rules.Defaults || holder[name] == nil || holder[name] == "" {
				holder[name] = clone(values[path])
				c.touch(rule, scope.ID, path)
			}
		})
	}
}

// shape carries out a rule's effects on an object that is being written.
func (c *call) shape(rule *rules.Rule, scope rules.Scope) {
	for _, path := range rules.Strings(c.value(rule, rules.Keep, scope)) {
		if kept := at(scope.Old, path); kept != nil && at(scope.Self, path) == nil {
			visit(scope.Self, path, true, func(holder map[string]any, name string) { holder[name] = clone(kept) })
			c.touch(rule, scope.ID, path)
		}
	}
	c.assign(rule, rules.Defaults, scope)
	c.assign(rule, rules.Set, scope)
	for _, path := range rules.Strings(c.value(rule, rules.Remove, scope)) {
		visit(scope.Self, path, false, func(holder map[string]any, name string) {
			if holder[name] != nil {
				c.touch(rule, scope.ID, path)
			}
			holder[name] = nil // A null hides the field from readers, and keeps it from being filled in as read-only.
		})
	}
}

func (c *call) refusal(rule *rules.Rule, scope rules.Scope) backend.Response {
	c.lean(rule)
	fields := c.value(rule, rules.Refuse, scope)
	return refuse(c.statusOf(rule, at(fields, "status"), http.StatusBadRequest), textAt(fields, "code"), "%s", textAt(fields, "message"))
}

func (c *call) statusOf(rule *rules.Rule, value any, otherwise int) int {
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
		if rule.Has(rules.Refuse) {
			return c.refusal(rule, scope), true
		}
		c.lean(rule)
		if rule.Has(rules.Set) && scope.Self != nil {
			scope.Self = duplicate(scope.Self)
			c.assign(rule, rules.Set, scope)
			c.store.put(id, scope.Self)
		}
		c.writeOthers(rule, rules.Update, scope)
		answer := c.value(rule, rules.Answer, scope)
		response := c.succeed(false, answer)
		if rule.Has(rules.Status) {
			response = reply(c.statusOf(rule, c.value(rule, rules.Status, scope), http.StatusOK), answer)
		}
		headers := asObject(c.value(rule, rules.Headers, scope))
		for name := range headers {
			response.Header.Set(name, textAt(headers, name))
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
		if !rule.Has(rules.Stock) {
			continue
		}
		if scope := c.scope(collection, nil); rule.Holds(scope) {
			objects = append(objects, c.writeOthers(rule, rules.Stock, scope)...)
		}
	}
	return objects
}

// writeOthers carries out Children or Stock, which make the objects that are absent,
// or Update, which replaces them. Paths are relative, or whole ids. Null deletes.
func (c *call) writeOthers(rule *rules.Rule, effect rules.Effect, scope rules.Scope) (named []*object) {
	children := asObject(c.value(rule, effect, scope))
	for _, path := range sortedKeys(children) {
		id := path
		if !managed(path) {
			id = scope.ID + "/" + path
		}
		switch {
		case children[path] == nil:
			c.store.remove(id)
		case effect == rules.Update || c.store.get(id) == nil:
			c.write(id, cloneObject(children[path]))
		}
		c.lean(rule)
		if o := c.store.find(id); o != nil {
			named = append(named, o)
		}
	}
	return named
}
