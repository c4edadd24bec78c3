package google

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// maxObjects stops a rule whose children have children without end.
const maxObjects = 5000

// schemaOf names the schema of the object with an id, or is "".
func (c *call) schemaOf(id string) string {
	if get := c.find(http.MethodGet, id); get != nil && !get.Lists() {
		return get.Response
	}
	return ""
}

// unwrap returns the object that the request is about, and the request's other parameters. Some requests hold the object in a field.
func (c *call) unwrap(id string) (object, parameters map[string]any, field string) {
	parameters, schema := c.query(), c.schemaOf(id)
	wrapper := c.api.Schemas[c.method.Request]
	for _, name := range tree.Keys(wrapper) {
		if schema != "" && schema != c.method.Request && wrapper[name].Ref == schema && !wrapper[name].List {
			for sent, value := range c.body {
				parameters[wrapper.Spell(sent)] = value
			}
			return tree.CloneObject(parameters[name]), parameters, name
		}
	}
	return tree.Duplicate(c.body), parameters, ""
}

func (c *call) create() backend.Response {
	id := c.id
	if !c.method.Named() {
		id = strings.TrimSuffix(id, ":create") + "/x"
	}
	body, parameters, _ := c.unwrap(id)
	if !c.method.Named() {
		id = c.name(path.Dir(id), body, parameters)
	}
	if c.objects[id] != nil {
		return refuse(http.StatusConflict, "ALREADY_EXISTS", "The resource '%s' already exists", relative(id))
	}
	return c.put(id, body)
}

// notNames are the parameters that end in "id" and name something else than the new object.
var notNames = []string{"requestid", "projectid", "parentid"}

// name returns the id of a new object: as a rule, a parameter or the object itself says, or else the next number.
func (c *call) name(collection string, body, parameters map[string]any) string {
	name, _ := c.flag(collection, rulebook.Name).(string)
	for _, key := range tree.Keys(parameters) {
		word := strings.ToLower(strings.ReplaceAll(key, "_", ""))
		if given := tree.Text(parameters, key); name == "" && strings.HasSuffix(word, "id") && !slices.Contains(notNames, word) {
			if name = given; given != "" && c.isRelative(collection+"/x") {
				delete(body, "name")
			}
		}
	}
	if name = cmp.Or(name, tree.Text(body, "name"), tree.Text(parameters, "name"), tree.Text(body, "id")); name != "" {
		return collection + "/" + strings.ReplaceAll(ownName(name, collection), "/", "%2F")
	}
	for next := 1001; ; next++ {
		if _, taken := c.objects[collection+"/"+strconv.Itoa(next)]; !taken {
			return collection + "/" + strconv.Itoa(next)
		}
	}
}

// ownName returns a name without the path of its collection.
func ownName(name, collection string) string {
	_, own, _ := strings.Cut(name, path.Base(collection)+"/")
	return cmp.Or(own, name)
}

func (c *call) isRelative(id string) bool {
	get := c.find(http.MethodGet, id)
	return get != nil && get.Relative
}

func (c *call) update() backend.Response {
	// An update of what no client can create makes it.
	if !c.exists(c.id) && c.URL.Query().Get("allowMissing") != "true" && c.find(http.MethodPost, path.Dir(c.id)).Creates() {
		return notFound(c.id)
	}
	body, parameters, wrapper := c.unwrap(c.id)
	mask := cmp.Or(tree.Text(parameters, "updateMask"), tree.Text(parameters, "update_mask"))
	old, schema := tree.CloneObject(c.objects[c.id]), c.schemaOf(c.id)
	switch {
	case schema != "" && schema != c.method.Request && wrapper == "":
		return gap("the simulator does not know what a %s changes", c.method.Request)
	case mask != "" && mask != "*":
		changes := c.spell(schema, body)
		for field := range strings.SplitSeq(mask, ",") {
			if !c.copyMasked(schema, old, tree.Object(changes), strings.Split(strings.TrimPrefix(field, wrapper+"."), ".")) {
				return gap("the update mask names %q, which Google's description of a %s does not have", field, schema)
			}
		}
		body = old
	case c.Method == http.MethodPatch && mask == "":
		body = tree.MergePatch(old, tree.Object(c.spell(schema, body)))
	}
	return c.put(c.id, body)
}

// copyMasked gives one field of an object the value that it has in another, or none. It reports whether the schema knows the field.
func (c *call) copyMasked(schema string, to, from map[string]any, field []string) bool {
	fields := c.api.Schemas[schema]
	name := fields.Spell(field[0])
	if fields != nil && !fields.Has(name) {
		return false
	}
	if len(field) == 1 || fields[name].List {
		to[name] = from[name]
		return true
	}
	inner, next := tree.CloneObject(to[name]), fields[name].Ref
	if fields[name].Map {
		next = ""
	}
	known := c.copyMasked(next, inner, tree.Object(from[name]), field[1:])
	if to[name] = inner; len(tree.CloneObject(inner)) == 0 && from[name] == nil {
		delete(to, name)
	}
	return known
}

// put stores an object unless a rule refuses it, and answers.
func (c *call) put(id string, body map[string]any) backend.Response {
	scope := c.scope(id, body)
	for _, rule := range c.book.On("", id) {
		if rule.Has(rulebook.Refuse) && rule.Holds(scope) {
			return c.refusal(rule, scope)
		}
	}
	c.write(id, body)
	return c.succeed(id, c.view(id))
}

// write stores an object with all that its service adds.
func (c *call) write(id string, sent map[string]any) {
	if len(c.objects) > maxObjects || strings.Count(id, "/") > 64 {
		c.broken = fmt.Errorf("the simulator holds at most %d objects, 64 levels deep", maxObjects)
		return
	}
	body := tree.CloneObject(c.spell(c.schemaOf(id), sent))
	scope := c.scope(id, body)
	var holding rulebook.Book
	c.identify(id, body)
	for _, rule := range c.book.On("", id) {
		if rule.Holds(scope) {
			c.broken = cmp.Or(c.broken, rule.Shape(scope, func(string) { c.lean(rule) }))
			holding = append(holding, rule)
		}
	}
	c.objects[id] = body
	for _, rule := range holding {
		c.writeOthers(rule, rulebook.Children, scope)
		c.writeOthers(rule, rulebook.Update, scope)
	}
}

func (c *call) delete() backend.Response {
	if !c.exists(c.id) {
		return notFound(c.id)
	}
	c.remove(c.id)
	return c.succeed(c.id, map[string]any{})
}

// remove deletes an object and all that is under it.
func (s *Simulator) remove(id string) {
	maps.DeleteFunc(s.objects, func(other string, _ map[string]any) bool { return strings.HasPrefix(other, id+"/") })
	s.objects[id] = nil
}

// actedOn returns the id of the object that a request's last word acts on.
func (c *call) actedOn() string {
	if colon := strings.LastIndex(c.id, ":"); colon > strings.LastIndex(c.id, "/") {
		return c.id[:colon]
	}
	if c.method != nil && !c.method.Named() && c.find(http.MethodGet, path.Dir(c.id)) != nil && !c.method.Lists() {
		return path.Dir(c.id)
	}
	return c.id
}

// act carries out a method such as setLabels, which takes one field of an object, or some of them.
func (c *call) act() backend.Response {
	id := c.actedOn()
	word, sets := strings.CutPrefix(c.method.Name, "set")
	fields, request := c.api.Schemas[c.schemaOf(id)], c.api.Schemas[c.method.Request]
	changes := map[string]any{}
	for name, field := range fields {
		if strings.EqualFold(name, word) && field.Ref == c.method.Request && field.Ref != "" {
			changes = map[string]any{name: c.body}
			break
		}
		if request.Has(name) {
			changes[name] = c.body[name]
		}
	}
	if !sets || len(changes) == 0 {
		return gap("the simulator does not know what %s does to %s", c.method.Name, relative(id))
	}
	if !c.exists(id) {
		return notFound(id)
	}
	body := tree.CloneObject(c.objects[id])
	maps.Copy(body, changes)
	return c.put(id, body)
}
