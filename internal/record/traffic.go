package record

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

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
	for _, step := range r.Steps {
		for _, exchange := range step.Traffic {
			for _, rule := range exchange.Rules {
				if !slices.Contains(rules, rule) {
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

var (
	// plumbing is what a provider asks whatever the config says: tokens, the lists
	// of regions and services, and polls of an operation.
	plumbing = regexp.MustCompile(`(?i)/oauth2/|/metadata/endpoints|/providers\?|/operationStatuses/|//openidconnect\.|/operations/operation-`)
	// reading is a POST that changes nothing.
	reading = regexp.MustCompile(`(?i)([/:]|\bAction=)(list|get|check|describe|query|testIam)\w*(&|$)`)
	// scopePrefix starts most of Azure's paths, and says nothing about a bug.
	scopePrefix = regexp.MustCompile(`(?i)^/subscriptions/[^/]+(/resourceGroups/[^/]+/providers/|/providers/|/)`)
)

// Plumbing reports whether the exchange is a login, a poll or the like, which people need not see.
func (e Exchange) Plumbing() bool {
	return e.Gap == "" && (plumbing.MatchString(e.URL) || (e.Status == http.StatusUnauthorized && e.Request == ""))
}

// IsGet reports whether the request is a GET.
func (e Exchange) IsGet() bool { return e.Method == http.MethodGet }

// Writes reports whether the request asks for a change.
func (e Exchange) Writes() bool {
	switch {
	case e.Method == http.MethodGet || e.Method == http.MethodHead || e.Plumbing():
		return false
	case e.Method == http.MethodPost:
		return !reading.MatchString(e.path()) && !reading.MatchString(e.Request)
	}
	return true
}

func (e Exchange) path() string {
	u, err := url.Parse(e.URL)
	if err != nil {
		return e.URL
	}
	return path.Clean("/" + u.Path)
}

// Target is the URL in short: what the request is about, with no API version.
func (e Exchange) Target() string {
	if target := e.path(); scopePrefix.MatchString(target) {
		return scopePrefix.ReplaceAllString(target, "")
	}
	u, err := url.Parse(e.URL)
	if err != nil {
		return e.URL
	}
	return strings.TrimSuffix(u.Host+e.path(), "/")
}
