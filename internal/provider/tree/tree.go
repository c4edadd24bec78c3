// Package tree reads and edits decoded JSON by dotted paths, for the simulated clouds.
package tree

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
)

// Decode returns the JSON value of a body with its numbers intact, or nil.
func Decode(body []byte) (value any) {
	if record.DecodeJSON(body, &value) != nil {
		return nil
	}
	return value
}

// Clone copies a JSON value and leaves out null fields, as clouds do.
func Clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			if field != nil {
				fields[name] = Clone(field)
			}
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = Clone(item)
		}
		return items
	}
	return value
}

// Duplicate copies an object with its nulls, which mark the fields that are not to be filled in.
func Duplicate(fields map[string]any) map[string]any {
	copied := make(map[string]any, len(fields))
	for name, field := range fields {
		copied[name] = duplicateValue(field)
	}
	return copied
}

func duplicateValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return Duplicate(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = duplicateValue(item)
		}
		return items
	}
	return value
}

// CloneObject is Clone for a value that should be an object. Any other gives an empty one.
func CloneObject(value any) map[string]any {
	fields, _ := Clone(Object(value)).(map[string]any)
	return fields
}

// Object returns a value that is an object, or nil.
func Object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

// MergePatch applies a JSON merge patch (RFC 7396) to target.
func MergePatch(target, patch map[string]any) map[string]any {
	for name, value := range patch {
		inner, isObject := value.(map[string]any)
		switch {
		case value == nil:
			delete(target, name)
		case isObject:
			target[name] = MergePatch(CloneObject(target[name]), inner)
		default:
			target[name] = Clone(value)
		}
	}
	return target
}

// At returns the value at a dotted path, or nil.
func At(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		value = Object(value)[name]
	}
	return value
}

// Text returns the text at a dotted path, or "".
func Text(value any, path string) string {
	text, _ := At(value, path).(string)
	return text
}

// Put sets the value at a dotted path, and makes the objects on the way.
func Put(fields map[string]any, path string, value any) {
	Visit(fields, path, true, func(holder map[string]any, name string) { holder[name] = Clone(value) })
}

// Visit calls f with each object and field name that a dotted path leads to.
// "list[]" stands for every element. With create, absent objects on the way are
// made, but for those marked "name?".
func Visit(fields map[string]any, path string, create bool, f func(holder map[string]any, name string)) {
	head, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		f(fields, head)
		return
	}
	name := strings.TrimRight(head, "[]?")
	if fields[name] == nil && create && name == head && !strings.ContainsAny(rest, "[?") {
		fields[name] = map[string]any{}
	}
	items, isList := fields[name].([]any)
	if !isList {
		items = []any{fields[name]}
	}
	for _, item := range items {
		if inner := Object(item); inner != nil {
			Visit(inner, rest, create, f)
		}
	}
}

// IsZero reports whether a JSON value is null, empty, false or 0.
func IsZero(value any) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}", "false", "0"}, JSON(value))
}

// JSON returns a value as compact text, with sorted fields.
func JSON(value any) string { return strings.TrimSpace(prose.JSON(value, "")) }

// Keys returns the names of the fields in order.
func Keys[V any](fields map[string]V) []string { return slices.Sorted(maps.Keys(fields)) }
