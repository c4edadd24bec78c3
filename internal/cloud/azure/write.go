package azure

import (
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/reprodesk/reprodesk/internal/cloud"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/rules"
)

// maxObjects stops a rule whose children have children without end.
const maxObjects = 5000

// put replaces the object: what the body leaves out is gone.
func (c *call) put(body map[string]any) cloud.Response {
	scope := c.scope(c.path, body)
	for _, rule := range c.book.On("", subject(c.path)) {
		if rule.Has(rules.Refuse) && rule.Holds(scope) {
			return c.refusal(rule, scope)
		}
	}
	c.write(c.path, body)
	return c.succeed(scope.Old == nil && c.Method == http.MethodPut, c.view(c.path))
}

// patch merges, but tags and the identity are replaced whole.
func (c *call) patch() cloud.Response {
	if !c.exists(c.path) && apitypes.Find(http.MethodPut, c.path) != nil {
		return notFound(c.path)
	}
	old, changes := cloneObject(c.store.get(c.path)), asObject(c.body)
	for _, name := range []string{"tags", "identity"} {
		if changes[name] != nil {
			delete(old, name)
		}
	}
	if changes["location"] == "" {
		delete(changes, "location")
	}
	return c.put(mergePatch(old, changes))
}

// write stores an object with all that its service adds.
func (c *call) write(id string, body map[string]any) {
	if c.store.serial > maxObjects || strings.Count(id, "/") > 64 {
		c.broken = fmt.Errorf("the simulator holds at most %d objects, 64 levels deep", maxObjects)
		return
	}
	if managed(id) {
		body["id"], body["name"] = id, path.Base(id)
		if textAt(body, "type") == "" {
			body["type"] = typeOf(id)
		}
	}
	scope := c.scope(id, body)
	var holding rules.Book
	for _, rule := range c.book.On("", subject(id)) {
		if rule.Holds(scope) {
			c.shape(rule, scope)
			holding = append(holding, rule)
		}
	}
	if managed(id) {
		apitypes.Find(http.MethodGet, id).Fill(body, id)
	}
	c.store.put(id, body)
	for _, rule := range holding {
		for _, collection := range rules.Strings(c.value(rule, rules.Inline, scope)) {
			c.lean(rule)
			c.splitInline(id, body, collection)
		}
		c.writeOthers(rule, rules.Children, scope)
		c.writeOthers(rule, rules.Update, scope)
	}
}

// splitInline turns a list inside an object into its children, which can then be
// read and written alone. Children that a list leaves out are deleted.
func (c *call) splitInline(id string, body map[string]any, collection string) {
	items, ok := at(body, "properties."+collection).([]any)
	if !ok {
		return
	}
	delete(asObject(body["properties"]), collection)
	listed := map[string]bool{}
	for _, item := range items {
		if name := textAt(item, "name"); name != "" {
			listed[strings.ToLower(name)] = true
			c.write(id+"/"+collection+"/"+name, cloneObject(item))
		}
	}
	for _, child := range c.store.members(id + "/" + collection) {
		if !listed[strings.ToLower(path.Base(child.id))] {
			c.store.remove(child.id)
		}
	}
}
