package learn

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

// Check counts the recordings that agree and disagree with one thing that a written rule does.
type Check struct {
	// Path is a field that the rule decides, or "answer" for a rule about a request.
	Rule, Path      string
	Agree, Disagree int
}

var index = regexp.MustCompile(separator + `\d+`)

// Audit holds the written rules to the recordings.
func Audit(recordings []Recording) (checks []Check) {
	all := map[[2]string]*Check{}
	for _, r := range recordings {
		for key, agrees := range r.agreement() {
			if all[key] == nil {
				all[key] = &Check{Rule: key[0], Path: key[1]}
			}
			all[key].Agree += one(agrees)
			all[key].Disagree += one(!agrees)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(all), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		checks = append(checks, *all[key])
	}
	return checks
}

// agreement says for each rule and path whether the whole recording agrees with it.
func (r Recording) agreement() map[[2]string]bool {
	found := map[[2]string]bool{}
	note := func(rule, path string, agrees bool) {
		before, seen := found[[2]string{rule, path}]
		found[[2]string{rule, path}] = agrees && (before || !seen)
	}
	for _, s := range r.Samples {
		if s.Scope.Self == nil {
			continue
		}
		actual, stored, sent := leaves(s.Real), leaves(s.Scope.Self), leaves(s.Sent)
		for rule, paths := range s.Decided {
			for _, path := range paths {
				note(rule, path, agreesAt(path, sent, stored, actual))
			}
		}
	}
	for _, reply := range r.Replies {
		actual := fieldsOf(reply.Real.Body)
		note(reply.Rule, "answer", !slices.ContainsFunc(fieldsOf(reply.Answer.Body), func(f string) bool { return !slices.Contains(actual, f) }))
	}
	return found
}

// agreesAt reports whether Azure has what a rule put below a path, and lacks what the rule took away there.
func agreesAt(path string, sent, stored, actual map[string]string) bool {
	prefix := strings.NewReplacer(".", separator, "[]", "", "?", "").Replace(path) + separator
	for _, leaf := range slices.Concat(slices.Collect(maps.Keys(sent)), slices.Collect(maps.Keys(stored))) {
		alike := strings.EqualFold(stored[leaf], actual[leaf]) || stored[leaf] != "" && ofChance.MatchString(actual[leaf])
		if strings.HasPrefix(index.ReplaceAllString(leaf, "")+separator, prefix) && stored[leaf] != sent[leaf] && !alike {
			return false
		}
	}
	return true
}

// fieldsOf returns the paths that an answer has, without the places in lists.
func fieldsOf(body []byte) (paths []string) {
	var fields map[string]any
	_ = record.DecodeJSON(body, &fields) // An answer that is no object has no fields.
	for path := range leaves(fields) {
		paths = append(paths, strings.ToLower(index.ReplaceAllString(path, "")))
	}
	return paths
}
