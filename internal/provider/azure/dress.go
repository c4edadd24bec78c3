package azure

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// dress turns a gathered object into what a client reads: with what Azure adds, and as Azure rewrites it.
// None of that is stored, so equal objects read alike however they came about, and no other rule acts on it.
// The result has nulls for the fields that are known to be absent.
func (c *call) dress(id string, body map[string]any) map[string]any {
	adds, rewrites := map[string]choice{}, map[string]choice{}
	scope := c.scope(id, body).Settled()
	for _, rule := range c.book.On("", subject(id)) {
		if (!rule.Has(rulebook.Adds) && !rule.Has(rulebook.Rewrites)) || !rule.Holds(scope) {
			continue
		}
		for path, value := range tree.Object(c.value(rule, rulebook.Adds, scope)) {
			adds[path] = choice{rule, value}
		}
		for path, value := range tree.Object(c.value(rule, rulebook.Rewrites, scope)) {
			rewrites[path] = choice{rule, value}
		}
	}
	c.choose(body, rewrites, func(holder map[string]any, name string, how any) bool {
		was := holder[name]
		// Azure keeps some fields back unless the client asks for them.
		if was == nil || how == "hidden" && c.URL.Query().Has("$expand") && !strings.Contains(strings.ToLower(name), "password") {
			return false
		}
		var err error
		if holder[name], err = Rewrite(how, was); err != nil && c.broken == nil {
			c.broken = err
		}
		return tree.JSON(holder[name]) != tree.JSON(was)
	})
	// Every object has a name and a type, but services differ in how they write them.
	for _, field := range []string{"name", "type"} {
		if _, told := adds[field]; told {
			delete(body, field)
		}
	}
	c.choose(body, adds, func(holder map[string]any, name string, value any) bool {
		_, present := holder[name]
		if !present {
			holder[name] = tree.Clone(value)
		}
		return !present
	})
	return fill(id, body)
}

// choice is what the last rule that holds says about a path.
type choice struct {
	rule  *rulebook.Rule
	value any
}

// choose calls change at each place that the paths lead to, outer ones first. It reports whether it changed anything there.
func (c *call) choose(body map[string]any, choices map[string]choice, change func(holder map[string]any, name string, value any) bool) {
	for _, path := range tree.Keys(choices) {
		tree.Visit(body, path, false, func(holder map[string]any, name string) {
			if change(holder, name, choices[path].value) {
				c.lean(choices[path].rule)
			}
		})
	}
}

// filled returns a copy of an object, or nil, with made-up values for the read-only fields that it lacks.
func filled(id string, body map[string]any) map[string]any {
	if body == nil {
		return nil
	}
	return tree.CloneObject(fill(id, tree.Duplicate(body)))
}

func fill(id string, body map[string]any) map[string]any {
	if managed(id) {
		apitypes.Find(http.MethodGet, id).Fill(body, id)
	}
	return body
}

// Rewritings are the names of the ways in which Azure rewrites whatever value it is sent.
var Rewritings = []string{"hidden", "region", "region title", "resourcegroups", "lower", "upper", "sorted"}

// Rewrite returns what is read back of a value, or nil if nothing is. how is one of Rewritings, a list of
// spellings, or an object from a value's JSON to what stands in its place.
func Rewrite(how, value any) (any, error) {
	text, isText := value.(string)
	switch how := how.(type) {
	case map[string]any:
		if replacement, listed := how[tree.JSON(value)]; listed {
			return replacement, nil
		}
		return value, nil
	case []any:
		if i := slices.IndexFunc(rulebook.Strings(how), func(word string) bool { return strings.EqualFold(word, text) }); isText && i >= 0 {
			return rulebook.Strings(how)[i], nil
		}
		return value, nil
	}
	items, isList := value.([]any)
	name, _ := how.(string)
	switch {
	case !slices.Contains(Rewritings, name):
		return value, fmt.Errorf("a rule rewrites a value by %s; want a list, an object or one of %q", tree.JSON(how), Rewritings)
	case name == "hidden":
		return nil, nil // A nil value stands for JSON's null.
	case name == "sorted" && isList:
		order := func(item any) string { return strings.ToLower(tree.Text(item, "name") + tree.JSON(item)) }
		items = slices.Clone(items)
		slices.SortStableFunc(items, func(a, b any) int { return strings.Compare(order(a), order(b)) })
		return items, nil
	case isText && textRewritings[name] != nil:
		return textRewritings[name](text), nil
	}
	return value, nil
}

var textRewritings = map[string]func(string) string{
	"region": rules.RegionCode, "region title": rules.RegionTitle, "lower": strings.ToLower, "upper": strings.ToUpper,
	"resourcegroups": strings.NewReplacer("/resourceGroups/", "/resourcegroups/").Replace,
}
