package azure

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// maxObjects stops a rule whose children have children without end.
const maxObjects = 5000

// put replaces the object: what the body leaves out is gone.
func (c *call) put(body map[string]any) backend.Response {
	scope := c.scope(c.path, body)
	for _, rule := range c.book.On("", subject(c.path)) {
		if rule.Has(rulebook.Refuse) && rule.Holds(scope) {
			return c.refusal(rule, scope)
		}
		if field := c.changedFixed(rule, scope); field != "" {
			c.lean(rule)
			return gap("the API says that %s cannot change after creation, and not what Azure answers if it is changed", field)
		}
	}
	c.write(c.path, body)
	return c.succeed(scope.Old == nil && c.Method == http.MethodPut, c.view(c.path))
}

// changedFixed returns the path of a field that a write changes although it is fixed at creation, or "".
func (c *call) changedFixed(rule *rulebook.Rule, scope rulebook.Scope) string {
	if !rule.Has(rulebook.Fixed) || scope.Old == nil || !rule.Holds(scope) {
		return ""
	}
	for _, field := range rulebook.Strings(c.value(rule, rulebook.Fixed, scope)) {
		was, is := tree.At(scope.Old, field), tree.At(scope.Self, field)
		if !tree.IsZero(was) && !tree.IsZero(is) && rules.RegionCode(fmt.Sprint(was)) != rules.RegionCode(fmt.Sprint(is)) {
			return field
		}
	}
	return ""
}

func (c *call) patch() backend.Response {
	if !c.exists(c.path) && apitypes.Find(http.MethodPut, c.path) != nil {
		return notFound(c.path)
	}
	return c.put(patched(tree.CloneObject(c.store.get(c.path)), tree.Object(c.body)))
}

// patched merges, but tags and the identity are replaced whole.
func patched(old, changes map[string]any) map[string]any {
	for _, name := range []string{"tags", "identity"} {
		if changes[name] != nil {
			delete(old, name)
		}
	}
	if changes["location"] == "" {
		delete(changes, "location")
	}
	return tree.MergePatch(old, changes)
}

// write stores an object with all that its service adds.
func (c *call) write(id string, body map[string]any) {
	if c.store.serial > maxObjects || strings.Count(id, "/") > 64 {
		c.broken = fmt.Errorf("the simulator holds at most %d objects, 64 levels deep", maxObjects)
		return
	}
	if managed(id) {
		identify(body, id)
	} else if kind, ok := strings.CutPrefix(path.Dir(id), graphHost+"/"); ok {
		body["id"], body["@odata.type"] = path.Base(id), "#microsoft.graph."+strings.TrimSuffix(kind, "s")
	}
	scope := c.scope(id, body)
	var holding rulebook.Book
	for _, rule := range c.book.On("", subject(id)) {
		if rule.Holds(scope) {
			c.broken = cmp.Or(c.broken, rule.Shape(scope, func(path string) { c.touch(rule, id, path) }))
			holding = append(holding, rule)
		}
	}
	c.store.put(id, body)
	for _, rule := range holding {
		for _, collection := range rulebook.Strings(c.value(rule, rulebook.Inline, scope)) {
			c.touch(rule, id, "properties."+collection+"[].name")
			c.splitInline(id, body, collection)
		}
		c.writeOthers(rule, rulebook.Children, scope)
		c.writeOthers(rule, rulebook.Update, scope)
	}
}

// identify gives an object the id, name and type that every resource has. A few
// APIs have fields of their own that are spelt Id, Name or Type; as clients read
// JSON in any letter case, those stand alone.
func identify(body map[string]any, id string) {
	for field, value := range map[string]string{"id": id, "name": path.Base(id), "type": cmp.Or(tree.Text(body, "type"), typeOf(id))} {
		if body[strings.ToUpper(field[:1])+field[1:]] == nil {
			body[field] = value
		}
	}
}

// splitInline turns a list inside an object into its children, which can then be
// read and written alone. Children that a list leaves out are deleted.
func (c *call) splitInline(id string, body map[string]any, collection string) {
	items, ok := tree.At(body, "properties."+collection).([]any)
	if !ok {
		return
	}
	delete(tree.Object(body["properties"]), collection)
	listed := map[string]bool{}
	for _, item := range items {
		if name := tree.Text(item, "name"); name != "" {
			listed[strings.ToLower(name)] = true
			c.write(id+"/"+collection+"/"+name, tree.CloneObject(item))
		}
	}
	for _, child := range c.store.members(id + "/" + collection) {
		if !listed[strings.ToLower(path.Base(child.id))] {
			c.store.remove(child.id)
		}
	}
}

// documents serves a data plane that keeps JSON documents by path.
func (c *call) documents() backend.Response {
	stored := c.store.get(c.path)
	switch {
	case c.Method == http.MethodPut || (c.Method == http.MethodPatch && stored != nil):
		body := tree.CloneObject(c.body)
		if c.Method == http.MethodPatch {
			body = tree.MergePatch(tree.CloneObject(stored), body)
		}
		return c.put(body)
	case c.Method == http.MethodDelete:
		c.store.remove(c.path)
		return reply(http.StatusOK, stored)
	case c.Method == http.MethodPost:
		return gap("the simulator does not know what POST does on %s", c.URL.Hostname())
	case stored == nil:
		return refuse(http.StatusNotFound, "NotFound", "%s was not found.", c.URL.Path)
	}
	return reply(http.StatusOK, c.view(c.path))
}
