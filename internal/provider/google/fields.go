package google

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/google/discovery"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// Everything happens at one moment, so that two runs differ only where the provider does.
const (
	now         = "2024-01-01T00:00:00Z"
	nowInMillis = "1704067200000"
)

// partialLink matches a reference that Compute Engine returns as a whole URL.
var partialLink = regexp.MustCompile(`^(?:https://\w+\.googleapis\.com/compute/\w+/|/)?(projects/[^/]+/)?((?:global|regions|zones)/\S+)$`)

// spell returns a copy of a value as Google writes it: fields by their names in JSON, and each number in the form of its type.
func (c *call) spell(schema string, value any) any {
	object, isObject := value.(map[string]any)
	if !isObject || schema == "" {
		return value
	}
	fields, spelt := c.api.Schemas[schema], map[string]any{}
	for name, inner := range object {
		name = fields.Spell(name)
		spelt[name] = each(fields[name], inner, func(one any) any { return c.spellOne(fields[name], one) })
	}
	return spelt
}

func (c *call) spellOne(field discovery.Field, value any) any {
	switch value := value.(type) {
	case json.Number:
		if field.Kind == discovery.Long {
			return value.String()
		}
	case string:
		if number, isNumber := tree.Decode([]byte(value)).(json.Number); isNumber && field.Kind == discovery.Number {
			return number
		}
		if value == "" && field.Kind != "" {
			return nil
		}
		if m := partialLink.FindStringSubmatch(value); m != nil && c.service == "compute" && !field.Map {
			if m[1] == "" {
				m[1] = "projects/" + after(c.id, "projects") + "/"
			}
			return c.link("compute/" + m[1] + m[2])
		}
	}
	return c.spell(field.Ref, value)
}

// each applies f to a field's value, or to every value of a list or a map.
func each(field discovery.Field, value any, f func(any) any) any {
	if items, isList := value.([]any); isList && field.List {
		if len(items) == 0 {
			return nil // Google leaves out an empty list.
		}
		changed := make([]any, len(items))
		for i, item := range items {
			changed[i] = f(item)
		}
		return changed
	}
	if items, isMap := value.(map[string]any); isMap && field.Map {
		changed := map[string]any{}
		for key, item := range items {
			changed[key] = f(item)
		}
		return changed
	}
	return f(value)
}

// link returns the URL of an object.
func (c *call) link(id string) string {
	service, _, _ := strings.Cut(id, "/")
	return "https://www.googleapis.com/" + service + "/" + c.version + "/" + relative(id)
}

// identify gives an object what every one has whose schema has a field for it: a name, a link, a state and the like.
func (c *call) identify(id string, body map[string]any) {
	given := map[string]string{
		"name": strings.ReplaceAll(path.Base(id), "%2F", "/"), "selfLink": c.link(id), "uid": guid(id),
		"fingerprint": "AAAAAAAAAAA=", "labelFingerprint": "42WmSpB8rSM=",
		"creationTimestamp": now, "createTime": now, "updateTime": now, "timeCreated": now, "updated": now,
		"creationTime": now, "lastModifiedTime": now,
	}
	if c.isRelative(id) {
		given["name"] = relative(id)
	}
	for name, field := range c.api.Schemas[c.schemaOf(id)] {
		value := given[name]
		switch {
		case field.Ref != "" || field.Kind == discovery.Number:
			continue
		case field.Given != "":
			value = field.Given
		case field.Kind == discovery.Long && name == "id":
			value = number(id)
		case field.Kind == discovery.Long && value == now:
			value = nowInMillis
		case c.service == "compute" && (name == "region" || name == "zone") && after(id, name+"s") != "":
			body[name] = c.link("compute/projects/" + after(id, "projects") + "/" + name + "s/" + after(id, name+"s"))
		}
		if value != "" && (body[name] == nil || body[name] == "") {
			body[name] = tree.Clone(c.objects[id][name])
			if body[name] == nil {
				body[name] = value
			}
		}
	}
}

// after returns the segment of an id that follows a word, or "".
func after(id, word string) string {
	_, rest, _ := strings.Cut(id, "/"+word+"/")
	segment, _, _ := strings.Cut(rest, "/")
	return segment
}
