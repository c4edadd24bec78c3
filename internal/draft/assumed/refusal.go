package assumed

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// fromError assumes the refusal that the reported error quotes, for the request that it names.
func (s start) fromError(context.Context) (*assumption, error) {
	symptom := s.Scenario.Symptom
	for _, pasted := range s.bench.Report.Pasted {
		for _, d := range tfoutput.Diagnostics(pasted.Text) {
			text := strings.Join(strings.Fields(d.Summary+" "+d.Detail), " ")
			refusal, quoted := record.QuotedRefusal(text)
			if symptom.Kind != scenario.Error || !quoted || !verdict.SameError(symptom.Signature, d) {
				continue
			}
			if request, found := s.Run.Named(text, symptom.ResourceType()); found {
				return s.refusing(request, refusal), nil
			}
		}
	}
	return nil, nil
}

func (s start) refusing(request record.Named, refusal scenario.Refusal) *assumption {
	rule := scenario.CloudRule{Method: request.Method, Refuse: &refusal}
	one := &assumption{proof: noProof, answer: fmt.Sprintf("refuse %s %s with %s", request.Method, request.Target(), refusal.Code)}
	if name, value := faultIn(request.Request, refusal); name != "" {
		// Another version may send the same by another method.
		rule.Method, rule.BodyContains = "", fmt.Sprintf("%q:%s", name, value)
		one.proof, one.answer = laterCleanVersion, fmt.Sprintf("refuse %s = %.80s with %s", name, value, refusal.Code)
		if isEmpty(value) && refusal.Status == http.StatusBadRequest && malformed.MatchString(refusal.Code+" "+refusal.Message) {
			one.proof = sentAmiss
		}
	}
	if request.Step > 1 {
		rule.Step = request.Step
	}
	one.Scenario = with(s.Scenario, request.URL, rule)
	return one
}

// malformed matches a refusal that blames the request itself, and not a quota, a policy or the state of things.
var malformed = regexp.MustCompile(`(?i)invalid|not (a )?valid|empty|required|missing|at least one`)

// names reports whether a refusal speaks of a field. A single word, such as "capacity", may be plain English, so
// it must be in the code, in quotes or in a path.
func names(refusal scenario.Refusal, field string) bool {
	// These are in errors about anything.
	if len(field) < 5 || slices.Contains([]string{"location", "properties", "value", "enabled", "state", "status"}, field) {
		return false
	}
	if field != strings.ToLower(field) {
		return strings.Contains(squash(refusal.Code+refusal.Message), squash(field))
	}
	message := strings.ToLower(refusal.Message)
	return strings.Contains(squash(refusal.Code), field) || strings.Contains(message, "'"+field+"'") || strings.Contains(message, "."+field)
}

// faultIn returns the field of a request that a refusal names, with its value as JSON. An empty one is the likeliest, and
// then the one with the longest name.
func faultIn(body string, refusal scenario.Refusal) (name, value string) {
	fields := slices.DeleteFunc(record.BodyDiff("", body), func(f record.FieldChange) bool { return !names(refusal, lastName(f.Path)) })
	if len(fields) == 0 {
		return "", ""
	}
	rank := func(f record.FieldChange) int {
		if isEmpty(f.After) {
			return len(body) + len(lastName(f.Path))
		}
		return len(lastName(f.Path))
	}
	best := slices.MaxFunc(fields, func(a, b record.FieldChange) int { return rank(a) - rank(b) })
	return lastName(best.Path), best.After
}

func isEmpty(json string) bool { return slices.Contains([]string{`""`, "[]", "{}"}, json) }

func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }
