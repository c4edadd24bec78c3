package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const maxEdits = 12

// verbs lists the words for each kind of edit, and the value that the word implies.
var verbs = []struct {
	verb    Verb
	to      string
	pattern *regexp.Regexp
}{
	{Add, "", words(`add(s|ed|ing)?|un-?comment(ed|ing)?|append(ed|ing)?|introduc(e|ed|ing)|insert(ed|ing)?`)},
	{Remove, "", words(`remov(e|ed|ing|al of)|delet(e|ed|ing)|drop(ped|ping)?|` +
		`(take|took|taking|comment|commented|commenting|leave|left|leaving) out|unset(ting)?|omit(ted|ting)?|clear(ed|ing)`)},
	{Set, "true", words(`enabl(e|ing)|(turn|switch)(ed|ing)? on`)},
	{Set, "false", words(`disabl(e|ed|ing)|(turn|switch)(ed|ing)? off`)},
	{Set, "", words(`chang(e|ed|ing)|changes to|updat(e|ed|ing)|modif(y|ied|ying)|edit(ed|ing)?|set(ting)?|(switch|turn)(ed|ing)?|` +
		`swap(ped|ping)?|bump(ed|ing)?|toggl(e|ed|ing)|flip(ped|ping)?|(rais|increas|decreas|reduc|renam|resiz|rotat|scal|extend)(e|ed|ing)|` +
		`lower(ed|ing)|(re)?order(ed|ing)`)},
}

const literal = "(`[^`]+`|\"[^\"]*\"|\\[[^\\]]*\\]|\\{[^}]*\\}|[\\w.:/-]*\\w)"

var (
	fromTo  = regexp.MustCompile(`(?i)(?:\bfrom (?:\w+ *= *)?` + literal + ` to|` + literal + ` *(?:->|=>)) *(?:\w+ *= *)?` + literal)
	toValue = regexp.MustCompile("(?i)^`?(?: (?:value|argument|attribute|property|field|parameter|flag))?(?: (?:on|in|of) \\S+(?: \\S+)?)?" +
		"(?: back)? to " + literal)
	toAnyValue = regexp.MustCompile("^[\\w ]{0,30} to `?(true|false|\\d+|\"[^\"]*\")`?(?:[ ,]|\\.?$)")
	toEmpty    = regexp.MustCompile("(?i)^`?(?: \\w+)? to (?:an |the )?empty (\\w+)")
	assignment = regexp.MustCompile("^ *= *(\"[^\"]*\"|\\[[^\\]]*\\]|\\{[^}]*\\}|[\\w.-]*\\w)")
	onOff      = regexp.MustCompile("(?i)^`?(?: \\w+)? (on|off)\\b( on|[.,]|$)")
	// byEngine matches the words before a verb that show it is no action of the reporter's, as in "terraform wants to".
	byEngine = regexp.MustCompile(`(?i)\b((terraform|tofu|provider|plan|it|azure|aws|which|that)( \w+ly)?` +
		`( (had|has|will|would|then|also|still|always|keeps|(wants|tries|plans|attempts|is trying|is going) to))*|` +
		`(will|would|to|should|must) be|(shows?|reports?|detects?|gives|plans?|proposes?) (an?|the|no)|` +
		`(an?|the|no|any|in-place)|(never|not|n't|without)( \w+)?) $`)
	conditional = words(`work(s|ed)? (just )?(fine|as expected|correctly)|gets? around|workaround|` +
		`(fixes|solves|resolves|avoids) (it|this|the)|go(es)? away`)
	speculative = words(`may be|maybe|might|perhaps|probably|i (think|guess|suspect|believe)|would be|seem(s|ed) to be|related to|` +
		`suggest\w*|the fix|pull request|docs|documentation`)
	element   = regexp.MustCompile("(?i)\\w.* (to|from|in|into|of) (the )?`?$|^ (an?|one|another|any|some)( new| more| second| of the)? `?$")
	clauseEnd = regexp.MustCompile(`(?i)[,;] (and |then |but |since |so |which )|` +
		`\b(and then|causes?|forces?|results? in|leads? to|triggers an?|has no|does(n't| not))\b`)
	versionTalk = words(`providers?|terraform version`)
	listJoint   = regexp.MustCompile("^`?(,| and|, and) (the )?`?$")
	passive     = regexp.MustCompile("(?i)^`?( \\w+)? (is|was|are|were|gets?|got|has been) $")
	temporal    = words(`when|if|after|once|whenever`)
)

func (r *reader) readEdits() {
	for _, s := range r.sentences {
		if !s.own() || s.section == inWorkaround || s.section == inReferences || conditional.MatchString(s.text) ||
			speculative.MatchString(s.text) && s.section != inSteps && s.section != inExpected && s.section != inTitle {
			continue
		}
		for _, row := range verbs {
			for _, at := range row.pattern.FindAllStringIndex(s.text, 4) {
				if byEngine.MatchString(s.text[max(0, at[0]-60):at[0]]) || at[1] < len(s.text) && s.text[at[1]] == '`' {
					continue
				}
				for _, e := range r.editsAt(s, at[0], at[1], Edit{Verb: row.verb, To: row.to, Place: s.place}) {
					// A sentence about the expected behaviour counts as an edit only if it gives the old value.
					if s.section != inExpected || e.From != "" {
						r.addEdit(e)
					}
				}
			}
		}
		r.readContrary(s)
	}
}

// doing matches a sentence in which the reporter says what they did themselves.
var doing = words(`(i|we)( \w+)? (set|made|make|put|gave|give|pass(ed)?|tried|went|used?)`)

// readContrary records an edit if the reporter says that they gave an argument a value that the configuration does not have.
func (r *reader) readContrary(s sentence) {
	if !s.tells() || !doing.MatchString(s.text) || works.MatchString(s.text) {
		return
	}
	for _, n := range r.namesIn(s.text, false) {
		if m := valueAfter.FindStringSubmatch(s.text[n.to:]); m != nil && r.contradicts(n.name, expression(m[1])) {
			r.addEdit(Edit{Verb: Set, Name: n.name, To: expression(m[1]), Place: s.place})
		}
	}
}

// editsAt returns the edits that the verb between two offsets stands for.
func (r *reader) editsAt(s sentence, from, to int, e Edit) []Edit {
	before, rest := s.text[:from], s.text[to:]
	if end := clauseEnd.FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	// "Setting x" describes a value and not a change, unless it is one of the steps or names an old and a new value.
	if verb := strings.ToLower(s.text[from:to]); strings.HasPrefix(verb, "set") && s.section != inSteps && !fromTo.MatchString(rest) &&
		!strings.Contains(rest, " back to ") {
		return nil
	}
	values := fromTo.FindStringSubmatchIndex(rest)
	names := slices.DeleteFunc(r.namesIn(rest, true), func(n nameAt) bool {
		return values != nil && n.from >= values[0] && !strings.HasPrefix(strings.TrimSpace(rest[n.to:]), "=") ||
			s.section != inSteps && s.section != inTitle && n.to-n.from < len(n.name)/2
	})
	if values != nil && e.Verb == Set {
		// If the named argument is not in the configuration, the edit is to the argument that has one of the two values.
		if e = withValues(e, rest); !versionTalk.MatchString(s.text) && (len(names) == 0 || !strings.Contains(r.config(), names[0].name)) {
			if e.Name = cmp.Or(r.holding(e.From), r.holding(e.To)); e.Name != "" {
				return []Edit{e}
			}
		}
	}
	// "Setting it back to false" is about the one argument that is false.
	if m := toAnyValue.FindStringSubmatch(rest); m != nil && len(names) == 0 && e.Verb == Set && strings.Count(r.config(), "= "+m[1]) == 1 {
		if e.Name, e.To = r.holding(m[1]), m[1]; e.Name != "" {
			return []Edit{e}
		}
	}
	if subjects := r.namesIn(before, false); len(subjects) > 0 && passive.MatchString(before[subjects[len(subjects)-1].to:]) {
		if !temporal.MatchString(before) {
			return nil
		}
		names = []nameAt{{name: subjects[len(subjects)-1].name}}
	}
	if len(names) == 0 || names[0].from > 60 || names[0].name == "version" && versionTalk.MatchString(s.text) {
		r.Steps.Edited = r.Steps.Edited || s.section == inSteps && r.Upgrade == "" && !versionTalk.MatchString(s.text)
		return nil
	}
	return editsOf(e, names, rest)
}

// holding returns the name of the argument that has this value in the configuration, or "".
func (r *reader) holding(value string) string {
	if value == "" {
		return ""
	}
	argument := regexp.MustCompile(`(?m)^\s*(\w+) *= *"?` + regexp.QuoteMeta(strings.Trim(value, `"`)) + `"?\s*(#.*)?$`)
	if m := argument.FindStringSubmatch(settingsBlock.ReplaceAllString(r.config(), "")); m != nil {
		return m[1]
	}
	return ""
}

// withValues adds to an edit the old and new values that the text after the argument's name gives.
func withValues(e Edit, after string) Edit {
	if m := fromTo.FindStringSubmatch(after); m != nil && e.Verb == Set {
		e.From, e.To = expression(m[1]+m[2]), expression(m[3])
	} else if m := assignment.FindStringSubmatch(after); m != nil && e.Verb == Remove {
		e.From = expression(m[1])
	} else if m != nil {
		e.To = expression(m[1])
	} else if m := toEmpty.FindStringSubmatch(after); m != nil && e.Verb == Set {
		e.To = map[string]string{"list": "[]", "set": "[]", "array": "[]", "map": "{}", "string": `""`}[strings.ToLower(m[1])]
	} else if m := toValue.FindStringSubmatch(after); m != nil && e.Verb == Set {
		e.To = expression(m[1])
	} else if m := onOff.FindStringSubmatch(after); m != nil && e.Verb == Set {
		e.To = map[string]string{"on": "true", "off": "false"}[strings.ToLower(m[1])]
	}
	return e
}

// addEdit keeps one edit for each name. It combines two that complete each other, and otherwise keeps the more detailed one.
func (r *reader) addEdit(e Edit) {
	r.Steps.Edited = true
	i := slices.IndexFunc(r.Edits, func(old Edit) bool { return old.Name == e.Name })
	if i < 0 {
		if r.within(len(r.Edits), maxEdits, "edits") {
			r.Edits = append(r.Edits, e)
		}
		return
	}
	old := &r.Edits[i]
	from, to := cmp.Or(old.From, e.From), cmp.Or(old.To, e.To)
	switch {
	case e.Verb == Set && old.Verb == Set && e.From != e.To && from != to && (e.From == "" || e.To == ""):
		old.From, old.To = from, to
	case e.From != "" && old.From == "", old.Verb == Set && old.To == "" && (e.To != "" || e.Verb != Set):
		*old = e
	}
}

// editsOf returns a copy of the edit for each name in a list such as "a, b and c".
func editsOf(e Edit, names []nameAt, rest string) []Edit {
	var edits []Edit
	for i, n := range names {
		if i > 0 && !listJoint.MatchString(rest[min(names[i-1].to, n.from):n.from]) {
			break
		}
		e.Name, e.Inside = n.name, e.Verb != Set && element.MatchString(rest[:n.from]) && !strings.Contains(rest[n.to:], "block")
		edits = append(edits, withValues(e, rest[min(n.to, len(rest)):]))
	}
	return edits
}
