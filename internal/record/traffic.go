package record

// Exchange is one request to a simulated cloud, with its answer.
type Exchange struct {
	Phase    Phase  `json:"phase"`
	Method   string `json:"method"`
	URL      string `json:"url"`
	Request  string `json:"request,omitempty"`
	Status   int    `json:"status"`
	Response string `json:"response,omitempty"`
	// Rules are those that shaped the answer.
	Rules []Rule `json:"rules,omitempty"`
	// Gap says why the simulator could not answer. It is empty when it could.
	Gap string `json:"gap,omitempty"`
}

// Rule names a piece of simulated behaviour.
type Rule struct {
	Name string `json:"name"`
	// Digest changes when the rule does.
	Digest string `json:"digest"`
	// Source says where the behaviour is known from.
	Source string `json:"source,omitempty"`
	// Assumed marks a scenario's own rule, which takes the report's word.
	Assumed bool `json:"assumed,omitempty"`
}

// Rules returns the rules that the run leaned on, each once, in order of first use.
func (r Run) Rules() []Rule {
	var rules []Rule
	seen := map[Rule]bool{}
	for _, step := range r.Steps {
		for _, exchange := range step.Traffic {
			for _, rule := range exchange.Rules {
				if !seen[rule] {
					seen[rule] = true
					rules = append(rules, rule)
				}
			}
		}
	}
	return rules
}

// Gaps returns the requests that the simulator could not answer.
func (r Run) Gaps() []Exchange {
	var gaps []Exchange
	for _, step := range r.Steps {
		for _, exchange := range step.Traffic {
			if exchange.Gap != "" {
				gaps = append(gaps, exchange)
			}
		}
	}
	return gaps
}
