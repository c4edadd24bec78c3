package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// What a thread is, when it is no bug report.
const (
	request  = "It is a feature request: it asks for something new, and describes no fault."
	question = "It is a question: it asks how to do something, and describes no fault."
	docs     = "It is about the documentation, and describes no fault in the provider."
	chore    = "It is a maintenance task, and describes no fault in the provider."
)

// notABugWeight is the margin by which the signs below must outweigh the signs of a bug for a thread to be no bug report.
const notABugWeight = 3

// purposes lists the signs of a thread that is no bug report. Each counts once.
var purposes = []struct {
	purpose string
	// title limits the sign to the title.
	title   bool
	weight  float64
	pattern *regexp.Regexp
}{
	{request, true, 7, regexp.MustCompile(`(?i)^\W*(feature|feat|enhancement|proposal|rfe|fr|request|suggestion|idea|` +
		`new (resource|data ?source|service))( request)?\s*[\]:)-]|\bfeature request\b`)},
	{request, true, 3, regexp.MustCompile(`(?i)^\W*(\S+: )?(please )?(add|support|allow|expose|provide|implement|introduce|offer|make|let|` +
		`consider|ability|option|new)\b|\bsupport for\b|\b(could|should) (support|offer|allow)\b`)},
	{request, false, 3, words(`would be (\w+ )?(nice|great|useful|helpful|good|handy|awesome|cool|convenient)|` +
		`(i|we)('d| would) (\w+ )?(like|love) (to (be able|have|see|request|propose)|an?)|feature request|please add|` +
		`(could|can) (you|we) (\w+ )?(add|support|expose|have|get)|any (plans?|chance)|i propose`)},
	{request, false, 1, words(`(there is|there's) (currently )?no (way|option)|not (currently |yet )?(possible|supported)|opt-in|` +
		`new (argument|attribute|option|resource|data source)`)},
	{request, false, 3, words(`(should|would) be (able|possible) to|(an?|new) (option|argument|attribute|flag) (should|could|would)|` +
		`use.case`)},
	{request, false, 6, words(`(wish|request|enhancement|suggestion|feature),? (rather than|more than|not) an? (bug|defect)`)},
	{question, true, 7, regexp.MustCompile(`(?i)^\W*(question|help|q|support question)\s*[\]:)-]|^question\b`)},
	{question, true, 4, regexp.MustCompile(`(?i)^\W*(how (do|to|can|should|would)|is (it possible|there an?y? ?way)|can (i|we|you)|` +
		`what('s| is| are)|which|where)\b`)},
	{question, true, 3, regexp.MustCompile(`(?i)^\W*(does|do|is|are|will|should|can|when)\b.*\?\s*$`)},
	{question, true, 1.5, regexp.MustCompile(`\?\s*$`)},
	{question, false, 2, words(`how (do|can|should|would) (i|we|you|one)|is there (a|any|some) (\w+ )?way|is it possible|` +
		`(recommended|best|right|proper) (way|approach|practice)`)},
	{question, false, 6, words(`(this is|it's|it is|probably) not (really )?a bug|not a bug report|` +
		`(just|more of|more|only|rather) a( usage| general)? question|usage question|nothing is broken`)},
	{docs, true, 6, regexp.MustCompile(`(?i)^\W*(docs?|documentation)\s*[\]:)-]|\btypo\b|\b(broken|dead) links?\b`)},
	{docs, true, 3, regexp.MustCompile(`(?i)^\W*(document|clarify)\b|^[^(]*\b(docs?|documentation|readme)\b`)},
	{chore, true, 6, regexp.MustCompile(`(?i)^\W*(chore|ci|build|deps)\b|` +
		`^(bump|migrate|upgrade|update) (to )?(go\b|golang|github\.com|terraform-plugin|dependenc)`)},
}

var purposeLabels = map[string]string{"enhancement": request, "feature": request, "feature-request": request, "new-resource": request,
	"new-data-source": request, "question": question, "documentation": docs}

var bugTitle = regexp.MustCompile(`(?i)^\W*bug\b|\b(regression|crash\w*|panic\w*|fails?|broken?)\b`)

func (r *reader) notABug() string {
	var signs tally
	for _, row := range purposes {
		for _, s := range r.sentences {
			if s.own() && (s.section == inTitle || !row.title) && row.pattern.MatchString(s.text) {
				signs.add(row.purpose, row.weight, s.place)
				break
			}
		}
	}
	sections := map[section]bool{}
	for _, l := range r.lines {
		if l.place.Post == 0 && l.use != heading && !l.blank() && !sections[l.section] &&
			!boilerplate.MatchString(l.text[:min(len(l.text), 80)]) {
			sections[l.section] = true
			if purpose := map[section]string{inProposal: request, inDocumentation: docs}[l.section]; purpose != "" {
				signs.add(purpose, 6, l.place)
			}
		}
	}
	against := 0.0
	for _, label := range r.thread.Labels {
		label = strings.ToLower(label[strings.LastIndexAny(label, "/: ")+1:])
		if purpose := purposeLabels[label]; purpose != "" {
			signs.add(purpose, 3, thread.Place{})
		} else if label == "bug" || label == "crash" || label == "regression" {
			against += 4
		}
	}
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{sections[inActual], 3},
		{bugTitle.MatchString(r.sentences[0].text), 2},
		{slices.ContainsFunc(r.failures, func(f failure) bool { return f.at.place.Post == 0 }), 2},
		{slices.ContainsFunc(r.failures, func(f failure) bool { return f.at.place.Post == 0 && f.kind != scenario.Error }), 8},
		{slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Place.Post == 0 && c.Action != Create }), 1},
	} {
		if sign.holds {
			against += sign.weight
		}
	}
	best := signs.best()
	if signs.weight[best]-against < notABugWeight {
		return ""
	}
	r.Places["not_a_bug"] = signs.place[best]
	return best
}
