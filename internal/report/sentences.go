package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// These limits are far above what a person writes about one bug.
const (
	maxSentences     = 600
	maxSentenceBytes = 800
)

type sentence struct {
	text    string
	place   thread.Place
	section section
}

// own reports whether the sentence is in the title or the body.
func (s sentence) own() bool { return s.place.Post <= 0 }

// tells reports whether the sentence says what the reporter did or saw.
func (s sentence) tells() bool {
	return s.own() && s.section != inExpected && s.section != inWorkaround && s.section != inReferences
}

var (
	// boilerplate is the templates' and the bots' own text.
	boilerplate = regexp.MustCompile(`(?i)^[\W_]*(no response|n[/\\]?a|none)[\W_]*$|\breaction\b|"\+1"|code of conduct|` +
		`searched the existing|interested in working on this|going to lock this issue|similar to this, please open|to contribute a fix|` +
		`^\W*(what should have happened|what actually happened)\?|please (list|provide a link|run .terraform -v)|` +
		`if terraform produced a panic|if this issue appears to affect|anything atypical about|are there any other github issues|` +
		`copy-paste your terraform|please upgrade because your issue|is out of date|you can update by|` +
		`^This is (always indicative|a bug in the provider)`)
	sentenceEnd = regexp.MustCompile(`[.!?]\s+[A-Z]`)
	listMark    = regexp.MustCompile(`^(?:\d{1,2}[.)]|[-*•]|#+) +`)
	typography  = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "**", "", "→", "->")
)

func (r *reader) readSentences() {
	title := typography.Replace(strings.ToValidUTF8(r.thread.Title[:min(len(r.thread.Title), maxSentenceBytes)], ""))
	r.sentences = []sentence{{title, thread.Place{Post: thread.InTitle, Line: 1}, inTitle}}
	for i := 0; i < len(r.lines) && r.within(len(r.sentences), maxSentences, "sentences"); i++ {
		l := r.lines[i]
		if !isProse(l) {
			continue
		}
		text := strings.TrimSpace(l.text)
		for len(text) < 4*maxSentenceBytes && i+1 < len(r.lines) && continues(text, r.lines[i+1], l) {
			i++
			text += " " + strings.TrimSpace(r.lines[i].text)
		}
		if boilerplate.MatchString(text[:min(len(text), maxSentenceBytes)]) {
			continue
		}
		for text = typography.Replace(listMark.ReplaceAllString(text, "")); text != "" && len(r.sentences) < maxSentences; {
			end := len(text)
			if at := sentenceEnd.FindStringIndex(text); at != nil {
				end = at[1] - 1
			}
			first := strings.ToValidUTF8(strings.TrimSpace(text[:min(end, maxSentenceBytes)]), "")
			r.sentences = append(r.sentences, sentence{first, l.place, l.section})
			text = text[end:]
		}
	}
}

// isProse reports whether a line is prose. Fenced lines can be, because issue forms put a fence around the text of some fields.
func isProse(l line) bool {
	if l.use != unused || l.blank() {
		return false
	}
	return l.fence == 0 || l.section == inSteps || len(l.text) < maxSentenceBytes && proseLine.MatchString(strings.TrimLeft(l.text, "# ")) &&
		!strings.Contains(l.text, "  ")
}

// continues reports whether a line is the rest of a wrapped sentence.
func continues(text string, next, first line) bool {
	return len(text) > 50 && isProse(next) && next.place.Post == first.place.Post && unicode.IsLower(rune(next.text[0])) &&
		!strings.ContainsAny(text[len(text)-1:], ".:!?")
}

// said returns the first sentence that matches the pattern, among those in which the reporter says what happened.
func (r *reader) said(pattern *regexp.Regexp) (sentence, bool) {
	for _, s := range r.sentences {
		if s.tells() && pattern.MatchString(s.text) {
			return s, true
		}
	}
	return sentence{}, false
}

var negation = regexp.MustCompile(`(?i)(\b(no|not|never|without|nor|neither|nothing|instead of|rather than)|n't)( [\w'-]+){0,3} $`)

// negated reports whether the words just before an offset deny what follows.
func negated(text string, at int) bool { return negation.MatchString(text[max(0, at-60):at]) }

// keepProse stores the reporter's sentences, from the body and from their own comments.
func (r *reader) keepProse() {
	const most = 60
	for _, s := range r.sentences {
		aside := slices.Contains([]section{inWorkaround, inReferences, inVersions, inEngineVersion, inResources}, s.section)
		if (s.own() || r.byReporter(s.place.Post)) && !aside && len(r.Prose) < most {
			r.Prose = append(r.Prose, s.text)
		}
	}
}
