package learn

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

var (
	// opaque matches a text that has no form for a provider to parse, so that any other can stand for it.
	opaque = regexp.MustCompile(`^[\w$\\-]+$`)
	// prose matches a text that is no time, number, id or URL.
	prose = regexp.MustCompile(`^[A-Za-z][^:@]*$`)
	// setting matches a key such as Microsoft.Service.Feature, which no rule's path can name.
	setting = regexp.MustCompile(`^Microsoft(\.\w+)+$`)
)

func isSetting(name string) bool { return setting.MatchString(name) }

// isTable reports whether an object holds only settings, and so is learned as one value.
func isTable(fields map[string]any) bool {
	return len(fields) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return !isSetting(name) })
}

// standIn returns HCL for a value that no rule may hold, with made-up texts in place of the recorded ones, or "".
// A provider may compare a list that clients set with the default that it knows, so only Azure's own lists get one.
func (e *example) standIn(path string, value any, azures bool) string {
	word, _ := value.(string)
	first, _, _ := strings.Cut(word, ",")
	address, _ := netip.ParseAddr(first)
	items, isList := value.([]any)
	switch {
	case address.Is6():
		return `"2001:db8::1"`
	case opaque.MatchString(word):
		return `"simulated"`
	case isList && azures:
		var parts []string
		for _, item := range items {
			parts = append(parts, e.element(path, item))
		}
		return whole("[", parts, "]")
	}
	return ""
}

// element returns HCL for a part of one of Azure's own lists. An object keeps the fields that it can.
func (e *example) element(path string, value any) string {
	word, _ := value.(string)
	switch exact := e.expression(path, value); {
	case exact != "":
		return exact
	case prose.MatchString(word):
		return `"simulated"`
	case object(value) == nil || object(value)["id"] != nil: // With an id it is another object, or refers to one.
		return e.standIn(path, value, true)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(object(value))) {
		if part := e.element(path+"."+name, object(value)[name]); part != "" && e.isField(name) {
			parts = append(parts, hcledit.Quote(name)+" = "+part)
		}
	}
	return whole("{", parts, "}")
}
