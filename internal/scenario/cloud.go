package scenario

import "maps"

// CloudChange is what a cloud step does to a simulated object.
type CloudChange struct {
	// Address names the resource whose object in the cloud is changed.
	Address string `json:"address"`
	// Set maps dotted paths in the object to new values; null removes a field.
	Set    Fields `json:"set,omitempty"`
	Delete bool   `json:"delete,omitempty"`
}

// CloudRule makes the simulated cloud answer some requests as a report says that the real one did. A verdict that depends on such a rule
// is marked as assumed.
type CloudRule struct {
	// Method is an HTTP method; empty matches all.
	Method string `json:"method,omitempty"`
	// URLContains and BodyContains match in any letter case.
	URLContains  string `json:"url_contains"`
	BodyContains string `json:"body_contains,omitempty"`
	// Step limits the rule to one step, counted from 1.
	Step int `json:"step,omitempty"`
	// Refuse answers with an error. Else Set changes dotted paths in the answer, Fill is an object whose fields it gets where it has
	// none, and Replace maps a whole text in it, in any letter case, to another.
	Refuse  *Refusal          `json:"refuse,omitempty"`
	Set     Fields            `json:"set,omitempty"`
	Fill    Fields            `json:"fill,omitempty"`
	Replace map[string]string `json:"replace,omitempty"`
}

// Changes reports whether the rule changes an answer.
func (r CloudRule) Changes() bool { return len(r.Set)+len(r.Fill)+len(r.Replace) > 0 }

// WithTexts returns the rule with change applied to each text that may have come from a thread.
func (r CloudRule) WithTexts(change func(string) string) CloudRule {
	if r.Refuse != nil {
		r.Refuse = &Refusal{r.Refuse.Status, r.Refuse.Code, change(r.Refuse.Message)}
	}
	if r.Fill != nil {
		r.Fill, _ = MapTexts(map[string]any(r.Fill), change).(map[string]any)
	}
	replace := r.Replace
	r.Replace, r.BodyContains = maps.Clone(replace), change(r.BodyContains)
	for from, to := range replace {
		delete(r.Replace, from)
		r.Replace[change(from)] = change(to)
	}
	return r
}

// MapTexts returns a JSON value with change applied to its texts and to the names of its fields.
func MapTexts(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = MapTexts(item, change)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			fields[change(name)] = MapTexts(field, change)
		}
		return fields
	}
	return value
}

// Refusal is a cloud's error response.
type Refusal struct {
	Status  int    `json:"status"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Fields maps dotted paths in a cloud's object to JSON values.
type Fields map[string]any

// UnmarshalJSON keeps all of a number's digits, whoever decodes the scenario.
func (f *Fields) UnmarshalJSON(data []byte) error {
	return decoder(data).Decode((*map[string]any)(f))
}
