package aws

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// witness finds the gaps that look most like bugs: a value that moto loses or makes
// up, which the provider then reports as drift or as a wrong value. AWS may do the
// same, but moto cannot show that it does.
type witness struct {
	symptom scenario.Symptom
	// sent holds every value that a request has carried so far in the run.
	sent map[string]bool
}

// Review implements backend.Reviewer.
func (w witness) Review(step *record.Step) {
	s := suspectsIn(*step, w.symptom)
	markLosses(step, s.names)
	w.markInventions(step, s)
}

// markInventions marks a read that gave one of the symptom's attributes a value that nobody sent, if that value is what went wrong.
func (w witness) markInventions(step *record.Step, s suspects) {
	named := map[string]bool{}
	for _, attribute := range w.symptom.Attributes {
		addNames(named, words(attribute))
	}
	for i := range step.Traffic {
		exchange := &step.Traffic[i]
		for _, m := range membersOf(exchange.Request) {
			w.sent[m.key()[1]] = true
		}
		for _, word := range strings.FieldsFunc(exchange.URL, func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
			w.sent[word] = true
		}
		for _, m := range membersOf(exchange.Response) {
			if value := m.key()[1]; m.isAmong(named) && !w.sent[value] && s.values[value] {
				operation, _ := operationOf(*exchange)
				exchange.Gap = fmt.Sprintf("moto made up the value %.80q of %.120s in %.160s", value, strings.Join(m.path, "."), operation)
			}
		}
	}
}

// markLosses marks a write that carried a suspect attribute, if no later read gave the value back.
func markLosses(step *record.Step, suspects map[string]bool) {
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
			if m.isAmong(suspects) && !returned[m.key()] {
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

// isAmong reports whether the member has one of the names, and a value that says more than its absence would.
func (m member) isAmong(names map[string]bool) bool {
	isDefault := m.value == "" || m.value == "false" || m.value == "0"
	return !isDefault && slices.ContainsFunc(m.path, func(name string) bool { return names[plain(name)] })
}

var readVerb = regexp.MustCompile(`^(Batch|Admin)?(Describe|Get|List|Head|Search|Lookup|Query|Scan)`)

func operationOf(exchange record.Exchange) (name string, writes bool) {
	target, err := url.Parse(exchange.URL)
	if err != nil {
		return "", false
	}
	form, _ := url.ParseQuery(exchange.Request) // Most bodies are not forms, and then have no action.
	if name = cmp.Or(target.Fragment, form.Get("Action")); name != "" {
		return name, !readVerb.MatchString(name)
	}
	return exchange.Method + " " + target.RequestURI(), exchange.Method != http.MethodGet && exchange.Method != http.MethodHead
}

// inconsistentPath finds the attribute and its new value in the engine's complaint of an inconsistent result.
var inconsistentPath = regexp.MustCompile(`unexpected new value: ([^:]+):(?:.* but now cty\.\w+\("?([^")]*))?`)

// suspects are the attributes that did not come back as they were applied, or that
// the symptom says are wrong, and the values that they came back with.
type suspects struct{ names, values map[string]bool }

// addNames takes the last two names, as a map's key or a generic leaf says little without the name above it.
func addNames(names map[string]bool, path []string) {
	for _, name := range path[max(0, len(path)-2):] {
		names[plain(name)] = true
	}
}

func words(path string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) }), isFiller)
}

func suspectsIn(step record.Step, symptom scenario.Symptom) suspects {
	s := suspects{names: map[string]bool{}, values: map[string]bool{}}
	if symptom.Kind == scenario.WrongValue {
		for _, attribute := range symptom.Attributes {
			addNames(s.names, words(attribute))
		}
		for _, m := range membersOf(string(step.State)) {
			s.values[m.value] = s.values[m.value] || m.isAmong(s.names)
		}
	}
	apply, applied := step.Command(record.PhaseApply)
	for _, d := range apply.Errors() {
		if m := inconsistentPath.FindStringSubmatch(d.Detail); m != nil {
			addNames(s.names, words(m[1]))
			s.values[m[2]] = true
		}
	}
	last, replanned := step.Command(record.PhaseReplan)
	if !applied && !replanned {
		last, _ = step.Command(record.PhasePlan)
	}
	for _, change := range gjson.GetBytes(last.Plan, "resource_changes.#.change").Array() {
		s.addDrift(change)
	}
	return s
}

// addDrift adds the names of what the config wants and the state lacks, and the values that the plan would take away.
func (s suspects) addDrift(change gjson.Result) {
	values := func(side string) (members []member, has map[string]bool) {
		members, has = membersOf(change.Get(side).Raw), map[string]bool{}
		for _, m := range members {
			has[strings.Join(m.path, ".")+"="+m.value] = true
		}
		return members, has
	}
	before, had := values("before")
	after, wants := values("after")
	_, unknown := values("after_unknown")
	for _, m := range after {
		if m.value != "" && !had[strings.Join(m.path, ".")+"="+m.value] {
			addNames(s.names, m.path)
		}
	}
	for _, m := range before {
		path := strings.Join(m.path, ".")
		if len(m.path) > 0 && !wants[path+"="+m.value] && !unknown[path+"=true"] && !unknown[m.path[0]+"=true"] {
			s.values[m.value] = true
		}
	}
}
