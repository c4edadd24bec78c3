package record

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Named is the request that a pasted error is about.
type Named struct {
	// Step counts from 1.
	Step int
	Exchange
}

// verbs map the words of a provider's error to the kind of request that it was making. The word that comes
// first in the error decides.
var verbs = []struct {
	words   *regexp.Regexp
	methods []string
	// first is set where the earliest such request is meant, and not the latest.
	first bool
}{
	{regexp.MustCompile(`(?i)\b(creating/updating|creating or updating)\b`), []string{"PUT", "PATCH", "POST"}, false},
	{regexp.MustCompile(`(?i)\b(creating|creation)\b`), []string{"PUT", "POST"}, true},
	{regexp.MustCompile(`(?i)\b(updating|update|setting|patching|enabling|disabling)\b`), []string{"PUT", "PATCH", "POST"}, false},
	{regexp.MustCompile(`(?i)\b(deleting|deletion|removing|purging)\b`), []string{"DELETE"}, false},
	{regexp.MustCompile(`(?i)\b(retrieving|reading|listing|checking|making read)\b`), []string{"GET", "POST", "HEAD"}, false},
}

var notLetters = regexp.MustCompile(`[^a-z0-9]+`)

// Named finds the request that an error is about, from the provider's verb, the
// words that it shares with the request's path, and the ids that the state has for
// the resource type, which may be "".
func (r Run) Named(errorText, resourceType string) (found Named, ok bool) {
	methods, first, at := []string{"PUT", "PATCH", "POST"}, false, len(errorText)
	for _, verb := range verbs {
		if m := verb.words.FindStringIndex(errorText); m != nil && m[0] < at {
			methods, first, at = verb.methods, verb.first, m[0]
		}
	}
	squashed, ids, best := notLetters.ReplaceAllString(strings.ToLower(errorText), ""), r.idsOf(resourceType), 0
	for i, step := range r.Steps {
		for _, e := range step.Traffic {
			if e.Plumbing() || !slices.Contains(methods, e.Method) ||
				(e.Method == http.MethodPost && e.Writes() == slices.Contains(methods, http.MethodGet)) {
				continue
			}
			if score := likeness(e, squashed, ids); score > best || (score == best && ok && !first) {
				found, ok, best = Named{Step: i + 1, Exchange: e}, true, score
			}
		}
	}
	return found, ok
}

func likeness(e Exchange, squashed string, ids []string) (score int) {
	target := strings.ToLower(e.path())
	for _, id := range ids {
		if target == id {
			score = max(score, 4)
		} else if strings.HasPrefix(target, id+"/") {
			score = max(score, 2)
		}
	}
	// Every error of Azure's names the resource group, whatever it is about.
	if segments := strings.Split(target, "/"); len(segments) > 2 && segments[len(segments)-2] != "resourcegroups" {
		kind := strings.TrimSuffix(strings.TrimSuffix(segments[len(segments)-2], "s"), "ie")
		if len(kind) > 2 && strings.Contains(squashed, kind) {
			score += 3
		}
	}
	return score
}

func (r Run) idsOf(resourceType string) (ids []string) {
	for _, step := range r.Steps {
		state, _ := step.ReadState() // A state that cannot be read has no ids.
		for _, resource := range state.Resources {
			for _, instance := range resource.Instances {
				if id := gjson.GetBytes(instance.Attributes, "id").Str; resource.Type == resourceType && id != "" {
					ids = append(ids, strings.ToLower(id))
				}
			}
		}
	}
	return ids
}

// Counterpart returns the same request in another run.
func (n Named) Counterpart(other Run) (found Exchange, ok bool) {
	if n.Step > len(other.Steps) {
		return Exchange{}, false
	}
	for _, e := range other.Steps[n.Step-1].Traffic {
		if e.Writes() == n.Writes() && e.subject() == n.subject() &&
			(!ok || len(BodyDiff(e.Request, n.Request)) < len(BodyDiff(found.Request, n.Request))) {
			found, ok = e, true
		}
	}
	return found, ok
}

// Explain says which request the error is about, and how other runs sent it.
func (n Named) Explain(others ...Run) string {
	const mostFields = 3
	text := fmt.Sprintf("The error is the cloud's answer to %s %s in step %d, which the simulator accepts.", n.Method, n.Target(), n.Step)
	for _, other := range others {
		sent, ok := n.Counterpart(other)
		if changes := BodyDiff(n.Request, sent.Request); ok && len(changes) > 0 {
			var words []string
			for _, change := range changes[:min(len(changes), mostFields)] {
				words = append(words, change.String())
			}
			if len(changes) > mostFields {
				words = append(words, fmt.Sprintf("and %d more", len(changes)-mostFields))
			}
			return fmt.Sprintf("%s Version %s sends it differently: %s.", text, other.Provider.Version, strings.Join(words, "; "))
		}
	}
	return text
}

// The ways in which azurerm's SDKs have quoted a cloud's error.
var (
	quotedStatus  = regexp.MustCompile(`(?i)(?:Status(?:Code)?=|unexpected status |RESPONSE |StatusCode: )([45]\d\d)\b`)
	quotedCode    = regexp.MustCompile(`(?i)\b"?code\\?"?\s?[=:]\s*\\?"([\w.-]+)|with error: ([\w.-]+): `)
	quotedMessage = regexp.MustCompile(`(?i)\b"?message"?\s?[=:]\s*"((?:[^"\\]|\\.)*)"|with error: [\w.-]+: ([^\n]+)`)
)

// QuotedRefusal returns the cloud's own error inside a provider's, if it quotes one.
func QuotedRefusal(errorText string) (refusal scenario.Refusal, ok bool) {
	group := func(pattern *regexp.Regexp) string {
		if m := pattern.FindStringSubmatch(errorText); m != nil {
			return strings.TrimSpace(strings.Join(m[1:], ""))
		}
		return ""
	}
	refusal = scenario.Refusal{Status: http.StatusBadRequest, Code: group(quotedCode),
		Message: strings.ReplaceAll(group(quotedMessage), `\"`, `"`)}
	status, err := strconv.Atoi(group(quotedStatus))
	if err == nil {
		refusal.Status = status
	}
	return refusal, err == nil || refusal.Code != ""
}
