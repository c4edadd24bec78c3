package report

import (
	"regexp"
	"slices"
	"strconv"
)

var (
	otherPlatform = words(`(on|under|using|only) (an? |my |our )?(windows|mac(os|book)?|os ?x|darwin|freebsd|arm(64)?|apple silicon|` +
		`m[1-4] mac\w*)|wsl2?|powershell`)
	// otherTarget is the platform as `terraform version` prints it.
	otherTarget = regexp.MustCompile(`^\s*on (windows|darwin|freebsd|openbsd|solaris)_\w+`)
	abridged    = words(`simplified|shortened|abridged|trimmed|stripped.down|excerpt|something like (this|the following)|(similar|` +
		`roughly) (to |like )?(this|the following)|(real|actual|full) (one|config\w*|code)`)
	threshold = regexp.MustCompile("(?i)\\b(?:(above|over|beyond|exceed\\w*|(?:more|longer|greater|larger|higher|bigger) than)|below|" +
		"under|(?:less|fewer|shorter|smaller|lower) than) `?(\\d{1,9})\\b")
	numberValue = regexp.MustCompile(`= *"?(\d{1,9})\b`)
)

func (r *reader) readCircumstances() {
	r.Circumstances.Platform = slices.ContainsFunc(r.lines, func(l line) bool { return l.place.Post == 0 && otherTarget.MatchString(l.text) })
	numbers := numberValue.FindAllStringSubmatch(r.config(), maxVocabulary)
	for _, s := range r.sentences {
		if !s.tells() {
			continue
		}
		r.Circumstances.Platform = r.Circumstances.Platform || otherPlatform.MatchString(s.text)
		r.Circumstances.Abridged = r.Circumstances.Abridged || abridged.MatchString(s.text)
		if m := threshold.FindStringSubmatch(s.text); m != nil && len(numbers) > 0 {
			limit, _ := strconv.Atoi(m[2]) // at most nine digits
			r.Circumstances.Threshold = r.Circumstances.Threshold || !slices.ContainsFunc(numbers, func(written []string) bool {
				n, _ := strconv.Atoi(written[1])
				return n != limit && (n > limit) == (m[1] != "")
			})
		}
	}
}
