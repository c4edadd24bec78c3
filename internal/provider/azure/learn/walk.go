package learn

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// place is one object within a sample, as each side has it. A side that lacks it is nil.
type place struct {
	// path leads to the object as in a rule, and ends in a dot unless it is empty.
	path                         string
	sent, stored, actual, answer map[string]any
}

var (
	fieldName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,59}$`)
	typeName  = regexp.MustCompile(`^[a-z][a-z0-9]*(\.[a-z0-9]+)+(/[a-z][a-z0-9]*)+$`)
	// theirs matches the objects whose keys a client or a subscription's policy chooses.
	theirs = regexp.MustCompile(`(?i)^(systemData|metadata|parameters|outputs|\w*(tags|labels|annotations)|userAssignedIdentities)$`)
)

// places lists the objects that Azure returned in an example: those that it added, and those that were sent. It goes into a
// list only where its elements were sent, and not into the children that are listed inline, which are examples of their own.
func (e *example) places() []place {
	var all []place
	var visit func(p place)
	visit = func(p place) {
		all = append(all, p)
		for _, name := range slices.Sorted(maps.Keys(p.actual)) {
			if !e.isField(name) || theirs.MatchString(name) || p.path == "properties." && e.Inline[name] != nil {
				continue
			}
			if inner, isObject := p.actual[name].(map[string]any); isObject {
				visit(place{p.path + name + ".", object(p.sent[name]), object(p.stored[name]), inner, object(p.answer[name])})
			}
			stored, _ := p.stored[name].([]any)
			for i, item := range stored {
				if actual := counterpart(p.actual[name], item, i, len(stored)); actual != nil && object(item) != nil {
					sent, answer := counterpart(p.sent[name], item, i, len(stored)), counterpart(p.answer[name], item, i, len(stored))
					visit(place{p.path + name + "[].", sent, object(item), actual, answer})
				}
			}
		}
	}
	visit(place{"", e.Sent, e.Scope.Self, e.Real, e.Answer})
	return all
}

// isField tells a field of the API from a key that holds somebody's name.
func (e *example) isField(name string) bool {
	return fieldName.MatchString(name) && !random.MatchString(name) && !slices.Contains(e.names, strings.ToLower(name))
}

// counterpart finds an element in another side's list: by its name, or else by its place in a list of the same length.
func counterpart(list, element any, index, length int) map[string]any {
	items, _ := list.([]any)
	if name, named := object(element)["name"].(string); named {
		index = slices.IndexFunc(items, func(item any) bool { return object(item)["name"] == name })
	} else if len(items) != length {
		index = -1
	}
	if index < 0 {
		return nil
	}
	return object(items[index])
}

func object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}
