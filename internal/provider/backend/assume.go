package backend

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/sjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// assume answers a request under a scenario's own rules. A refused request
// never reaches the simulator, so it changes nothing.
func assume(rules []scenario.CloudRule, step int, simulator Simulator, request Request) Response {
	for i, rule := range rules {
		if rule.Refuse != nil && matches(rule, step, request) {
			response := simulator.Refuse(request, *rule.Refuse)
			response.Rules = append(response.Rules, assumed(i, rule))
			return response
		}
	}
	response := simulator.Answer(request)
	for i, rule := range rules {
		if !rule.Changes() || !matches(rule, step, request) || response.Status >= http.StatusMultipleChoices || !json.Valid(response.Body) {
			continue
		}
		body, err := SetPaths(rewritten(response.Body, rule), rule.Set)
		if err != nil {
			response.Gap = fmt.Sprintf("the scenario's rule %d does not fit the answer: %v", i+1, err)
			return response
		}
		response.Body, response.Rules = body, append(response.Rules, assumed(i, rule))
	}
	return response
}

// rewritten returns a JSON document with a rule's Fill and Replace.
func rewritten(document []byte, rule scenario.CloudRule) []byte {
	var value any
	if len(rule.Fill)+len(rule.Replace) == 0 || record.DecodeJSON(document, &value) != nil {
		return document
	}
	value = scenario.MapTexts(fill(value, map[string]any(rule.Fill)), func(text string) string {
		for _, from := range slices.Sorted(maps.Keys(rule.Replace)) {
			if strings.EqualFold(from, text) {
				return rule.Replace[from]
			}
		}
		return text
	})
	document, _ = json.Marshal(value) // It was read from JSON.
	return document
}

// fill returns a value with the parts of another that it lacks. What the client sent stays, since sending it may be the fix.
func fill(value, with any) any {
	fields, isObject := value.(map[string]any)
	items, isList := value.([]any)
	moreFields, _ := with.(map[string]any)
	moreItems, _ := with.([]any)
	switch {
	case with != nil && (value == nil || value == "" || isList && len(items) == 0):
		return with
	case isObject:
		for name, field := range moreFields {
			fields[name] = fill(fields[name], field)
		}
	case isList:
		for i := range min(len(items), len(moreItems)) {
			items[i] = fill(items[i], moreItems[i])
		}
	}
	return value
}

func matches(rule scenario.CloudRule, step int, request Request) bool {
	contains := func(text, part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) }
	return (rule.Method == "" || strings.EqualFold(rule.Method, request.Method)) &&
		(rule.Step == 0 || rule.Step == step) &&
		(contains(request.URL.String(), rule.URLContains) || contains(request.URL.Path, rule.URLContains)) &&
		contains(string(request.Body), rule.BodyContains)
}

func assumed(index int, rule scenario.CloudRule) record.Rule {
	text, _ := json.Marshal(rule) // The rule was read from JSON, so it can be encoded.
	return record.Rule{Name: fmt.Sprintf("scenario rule %d", index+1), Digest: Digest(text), Source: "the report", Assumed: true}
}

// Digest returns the short hash that tells one revision of a rule from another.
func Digest(text []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(text)) }

// SetPaths changes dotted paths in a JSON document. A nil value removes the field.
func SetPaths(document []byte, values map[string]any) ([]byte, error) {
	for _, path := range slices.Sorted(maps.Keys(values)) {
		var err error
		switch {
		case slices.ContainsFunc(strings.Split(path, "."), hugeIndex):
			err = fmt.Errorf("an index has more than %d digits", maxIndexDigits)
		case values[path] == nil:
			document, err = sjson.DeleteBytes(document, path)
		default:
			document, err = sjson.SetBytes(document, path, values[path])
		}
		if err != nil {
			return nil, fmt.Errorf("setting %q: %w", path, err)
		}
	}
	return document, nil
}

// maxIndexDigits bounds memory, because setting a list's element pads the list up to that index.
const maxIndexDigits = 3

func hugeIndex(part string) bool {
	return len(part) > maxIndexDigits && strings.Trim(part, "0123456789") == ""
}
