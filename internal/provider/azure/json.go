package azure

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
)

// decode returns the JSON value of a body with its numbers intact, or nil.
func decode(body []byte) (value any) {
	if record.DecodeJSON(body, &value) != nil {
		return nil
	}
	return value
}

// clone copies a JSON value and leaves out null fields, as Azure does.
func clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			if field != nil {
				fields[name] = clone(field)
			}
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = clone(item)
		}
		return items
	}
	return value
}

// duplicate copies an object with its nulls, which mark the fields that are not to be filled in.
func duplicate(fields map[string]any) map[string]any {
	copied := make(map[string]any, len(fields))
	for name, field := range fields {
		copied[name] = duplicateValue(field)
	}
	return copied
}

func duplicateValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return duplicate(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = duplicateValue(item)
		}
		return items
	}
	return value
}

// IsZero reports whether a JSON value is null, empty, false or 0.
func IsZero(value any) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}", "false", "0"}, JSON(value))
}

// JSON returns a value as compact text, with sorted fields.
func JSON(value any) string { return strings.TrimSpace(prose.JSON(value, "")) }

// cloneObject is clone for a value that should be an object. Any other gives an empty one.
func cloneObject(value any) map[string]any {
	fields, _ := clone(asObject(value)).(map[string]any)
	return fields
}

func asObject(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

// mergePatch applies a JSON merge patch (RFC 7396) to target.
func mergePatch(target, patch map[string]any) map[string]any {
	for name, value := range patch {
		inner, isObject := value.(map[string]any)
		switch {
		case value == nil:
			delete(target, name)
		case isObject:
			target[name] = mergePatch(cloneObject(target[name]), inner)
		default:
			target[name] = clone(value)
		}
	}
	return target
}

// at returns the value at a dotted path, or nil.
func at(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		value = asObject(value)[name]
	}
	return value
}

func textAt(value any, path string) string {
	text, _ := at(value, path).(string)
	return text
}

// visit calls f with each object and field name that a dotted path leads to.
// "list[]" stands for every element. With create, absent objects on the way are
// made, but for those marked "name?".
func visit(fields map[string]any, path string, create bool, f func(holder map[string]any, name string)) {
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
		if inner := asObject(item); inner != nil {
			visit(inner, rest, create, f)
		}
	}
}

func sortedKeys[V any](fields map[string]V) []string { return slices.Sorted(maps.Keys(fields)) }
