package aws

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// MarkLosses marks the gap that looks most like a bug: moto accepts a value and
// never gives it back, and the provider then reports drift or a wrong value for
// the attribute of that name. AWS may lose the value too, but moto is no witness to that.
func MarkLosses(step *record.Step, symptom scenario.Symptom) {
	suspects := suspectNames(*step, symptom)
	if len(suspects) == 0 {
		return
	}
	// Going backwards, returned holds all that was read after the exchange at hand.
	returned := map[[2]string]bool{}
	for i := len(step.Traffic) - 1; i >= 0; i-- {
		exchange := &step.Traffic[i]
		operation, writes := operationOf(*exchange)
		if !writes {
			for _, m := range membersOf(exchange.Response) {
				returned[m.key()] = true
			}
			continue
		}
		if exchange.Status >= http.StatusMultipleChoices || exchange.Phase != record.PhaseApply {
			continue
		}
		for _, m := range membersOf(exchange.Request) {
			if !m.isDefault() && !returned[m.key()] && slices.ContainsFunc(m.path, func(name string) bool { return suspects[plain(name)] }) {
				exchange.Gap = fmt.Sprintf("moto accepted %.120s in %.160s and did not give it back", strings.Join(m.path, "."), operation)
				break
			}
		}
	}
}

func (m member) key() [2]string {
	if len(m.path) == 0 {
		return [2]string{}
	}
	return [2]string{plain(m.path[len(m.path)-1]), strings.TrimSuffix(m.value, ".0")}
}

// isDefault reports whether leaving the member out of an answer says the same.
func (m member) isDefault() bool { return m.value == "" || m.value == "false" || m.value == "0" }

var readVerb = regexp.MustCompile(`^(Batch|Admin)?(Describe|Get|List|Head|Search|Lookup|Query|Scan)`)

func operationOf(exchange record.Exchange) (name string, writes bool) {
	target, err := url.Parse(exchange.URL)
	if err != nil {
		return "", false
	}
	form, _ := url.ParseQuery(exchange.Request) // Most bodies are no form.
	if name = cmp.Or(target.Fragment, form.Get("Action")); name != "" {
		return name, !readVerb.MatchString(name)
	}
	return exchange.Method + " " + target.RequestURI(), exchange.Method != http.MethodGet && exchange.Method != http.MethodHead
}

var inconsistentPath = regexp.MustCompile(`unexpected new value: ([^:]+):`)

// suspectNames returns the attributes that did not come back as they were
// applied, or that the symptom says are wrong.
func suspectNames(step record.Step, symptom scenario.Symptom) map[string]bool {
	names := map[string]bool{}
	add := func(path []string) {
		// A map's key or a generic leaf says little without the name above it.
		for _, name := range path[max(0, len(path)-2):] {
			names[plain(name)] = true
		}
	}
	words := func(path string) []string {
		return slices.DeleteFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) }), isFiller)
	}
	if symptom.Kind == scenario.WrongValue {
		for _, attribute := range symptom.Attributes {
			add(words(attribute))
		}
	}
	apply, _ := step.Command(record.PhaseApply)
	for _, d := range apply.Errors() {
		if m := inconsistentPath.FindStringSubmatch(d.Detail); m != nil {
			add(words(m[1]))
		}
	}
	replan, _ := step.Command(record.PhaseReplan)
	var plan struct {
		Changes []struct {
			Change struct{ Before, After any }
		} `json:"resource_changes"`
	}
	_ = json.Unmarshal(replan.Plan, &plan) // An empty plan has no JSON, and no suspects.
	for _, resource := range plan.Changes {
		differences(nil, resource.Change.Before, resource.Change.After, add)
	}
	return names
}

// differences calls found with the path of each leaf that the config wants and the state lacks.
func differences(path []string, before, after any, found func([]string)) {
	switch after := after.(type) {
	case nil:
	case map[string]any:
		old, _ := before.(map[string]any)
		for name, value := range after {
			differences(append(slices.Clip(path), name), old[name], value, found)
		}
	case []any:
		old, _ := before.([]any)
		for i, value := range after {
			var was any
			if i < len(old) {
				was = old[i]
			}
			differences(path, was, value, found)
		}
	default:
		if !reflect.DeepEqual(before, after) {
			found(path)
		}
	}
}
