package report

import (
	"regexp"
	"strings"
)

// remarks lists the wordings with which a comment beside an argument describes an edit to it.
var remarks = []struct {
	verb Verb
	// earlier is set where the value in the remark is the one before the edit.
	earlier bool
	pattern *regexp.Regexp
}{
	{Set, true, regexp.MustCompile(`(?i)\b(?:was|previously|before|originally|used to be|(?:chang|rais|lower|updat)ed from):? ` + stated)},
	{Set, false, regexp.MustCompile(`(?i)(?:\b(?:chang|set|switch|updat|flip)\w*(?: this| it| me)? to|\bthen|\blater|->) ` + stated)},
	{Remove, false, regexp.MustCompile(`(?i)^\W*(?:then )?(?:remov|delet|dropp?|comment)(?:e|ed)?\b` +
		`(?: (?:this|me|out|it|for|in|on|to|later|after)\b|\W*$)()`)},
	{Add, false, regexp.MustCompile(`(?i)^\W*(?:(?:newly |just |then )?add(?:ed)?\b(?: (?:this|me|later|in|for|on|after)\b|\W*$)|new\W*$)()`)},
}

var remarked = regexp.MustCompile(`^\s*(\w+) *(?:= *(?:"[^"]*"|[^"#/])+|\{ *)(?:#|//) *(.+)$`)

func (r *reader) readRemarks() {
	for _, s := range r.Snippets {
		if s.Role != Reproduction {
			continue
		}
		for text := range strings.Lines(settingsBlock.ReplaceAllString(s.Text, "")) {
			if !strings.ContainsAny(text, "#/") || len(text) > maxSentenceBytes {
				continue
			}
			if m := remarked.FindStringSubmatch(strings.TrimSuffix(text, "\n")); m != nil {
				r.addRemark(Edit{Name: m[1], Place: s.Place}, m[2])
			}
		}
	}
}

func (r *reader) addRemark(e Edit, remark string) {
	for _, row := range remarks {
		if m := row.pattern.FindStringSubmatch(remark); m != nil {
			if e.Verb, e.To = row.verb, expression(m[1]); row.earlier {
				e.From, e.To = e.To, ""
			}
			r.addEdit(e)
			return
		}
	}
}
