package scenario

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
	// Refuse answers with an error; else Set changes dotted paths in the answer.
	Refuse *Refusal `json:"refuse,omitempty"`
	Set    Fields   `json:"set,omitempty"`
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
