package report

import (
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

var (
	// wantsRefusal matches an expectation that the provider refuses something.
	wantsRefusal = regexp.MustCompile(`(?i)^(an? )?(\w+ ){0,2}error\b|\b(fail(s|ed)?|errors? out|reject\w*|refus\w+|` +
		`(gives?|get|raises?|returns?|throws?|reports?|produces?|with) an? (\w+ ){0,2}error)\b`)
	// complainsOfAcceptance matches a title that says the same.
	complainsOfAcceptance = words(`should (have )?(be(en)? )?(fail\w*|reject\w*|refus\w+|validated)|` +
		`(is|are)(n't| not) (validated|rejected|refused)|` +
		`(silently )?(accepts|allows) (an? )?invalid|(no|missing|lacks) validation`)
)

// readUnrefused takes a report whose complaint is that nothing failed. It reports whether this is one.
func (r *reader) readUnrefused() bool {
	if f := r.primaryFailure(); f != nil && r.trust(f.at) > 0.2 {
		return false
	}
	wanted := slices.IndexFunc(r.sentences, func(s sentence) bool {
		at := wantsRefusal.FindStringIndex(s.text)
		return s.own() && s.section == inExpected && at != nil && !denial.MatchString(s.text[:at[1]]) && !absence.MatchString(s.text[:at[1]]) ||
			s.section == inTitle && complainsOfAcceptance.MatchString(s.text)
	})
	failed := slices.ContainsFunc(r.sentences, func(s sentence) bool {
		at := wantsRefusal.FindStringIndex(s.text)
		return s.own() && s.section == inActual && at != nil && !denial.MatchString(s.text[:at[1]]) && !absence.MatchString(s.text[:at[1]]) &&
			!consumer.MatchString(s.text)
	})
	if wanted < 0 || failed {
		return false
	}
	r.Symptom = scenario.Symptom{Kind: scenario.WrongValue, Address: r.address(""), Assertion: scenario.Refused}
	r.Places["symptom"], r.Places["assertion"] = r.sentences[wanted].place, r.sentences[wanted].place
	return true
}
