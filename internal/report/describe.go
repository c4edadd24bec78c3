package report

import (
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

var (
	invalidValue = regexp.MustCompile(`(?:new value(?: for)?:? |planned value for |block count changed for |\bfor )\.([\w.\[\]"-]*\w)`)
	dottedPath   = regexp.MustCompile(`\b[a-z][a-z0-9_]*(?:\.\d+\.[a-z][a-z0-9_]*)+`)
	index        = regexp.MustCompile(`\[[^\]]*\]?|\.\d+\b`)
	// quotedError is an error's text inside a sentence.
	quotedError = regexp.MustCompile("(?i)(?:error|fails?|failed|message|complains|(?:plan|apply|validate)`? says)\\b[^`\"]{0,30}" +
		"(?:`([^`]{12,})`|\"([^\"]{12,})\")|[`\"]Error: ([^`]{8,})[`\"]|\\bError: (.{8,})")
)

// describePlan gives a symptom that is no failure its address and attributes.
func (r *reader) describePlan() {
	c, pasted := r.symptomChange()
	if kind := r.Symptom.Kind; pasted && kind != scenario.WrongValue && kind != scenario.IgnoredChange &&
		(c.Action != Create || scenario.ResourceType(c.Address) == scenario.ResourceType(r.address(""))) {
		r.Symptom.Address, r.Symptom.Attributes = r.address(c.Address), c.Paths()
	} else {
		r.Symptom.Address, pasted = r.address(""), false
	}
	switch kind := r.Symptom.Kind; {
	case len(r.Symptom.Attributes) > 0 || kind == scenario.WrongValue:
	case r.Pulumi != nil && len(r.Pulumi.Properties) > 0:
		for _, property := range r.Pulumi.Properties {
			// Pulumi puts the names of lists in the plural.
			r.Symptom.Attributes = appendNew(r.Symptom.Attributes, snakeCase(property), strings.TrimSuffix(snakeCase(property), "s"))
		}
	case kind == scenario.IgnoredChange || kind == scenario.ForcedReplacement && r.Upgrade == "" && len(r.Imports) == 0 && len(r.Edits) > 0:
		for _, e := range r.Edits {
			r.Symptom.Attributes = appendNew(r.Symptom.Attributes, r.argumentsUsing(e.Name)...)
		}
	case !pasted && IsCloud(r.Provider):
		// A simulator can cause a diff by itself, so a cloud's symptom needs attributes. They are taken from the prose.
		for _, s := range r.sentences {
			for _, n := range r.namesIn(s.text, false) {
				if (s.section == inTitle || s.section == inActual) && s.text[n.from:n.to] == n.name {
					r.Symptom.Attributes = appendNew(r.Symptom.Attributes, n.name)
				}
			}
		}
	}
}

// argumentsUsing returns the name, followed by the arguments that are set from a variable or local value of that name.
func (r *reader) argumentsUsing(name string) []string {
	names := []string{name}
	using := regexp.MustCompile(`(?m)^\s*(\w+) *=.*\b(?:var|local)\.` + regexp.QuoteMeta(name) + `\b`)
	for _, m := range using.FindAllStringSubmatch(r.config(), 4) {
		names = appendNew(names, m[1])
	}
	return names
}

func (r *reader) describeFailure(f *failure) {
	if f == nil || f.kind != r.Symptom.Kind {
		r.Symptom.Address = r.address("")
		if r.Symptom.Kind == scenario.Error {
			r.Symptom.Signature = r.quotedSignature()
		}
		return
	}
	address := f.Address
	for _, other := range r.failures {
		if address == "" && other.kind == f.kind {
			address = other.Address
		}
	}
	r.Symptom.Address, r.Symptom.Signature = r.address(address), f.signature
	text := strings.Join(strings.Fields(f.Summary+" "+f.Detail), " ")
	if m := invalidValue.FindStringSubmatch(text); m != nil && f.kind == scenario.InconsistentResult {
		r.Symptom.Attributes = []string{index.ReplaceAllString(m[1], "")}
	} else if path := dottedPath.FindString(text); path != "" && f.kind == scenario.Error {
		r.Symptom.Attributes = []string{index.ReplaceAllString(path, "")}
	} else if argument := scenario.RefusedArgument(f.Summary); argument != "" && f.kind == scenario.Error {
		r.Symptom.Attributes = []string{argument}
	}
}

// quotedSignature finds an error that is quoted in a sentence, or fenced with no "Error:" before it.
func (r *reader) quotedSignature() string {
	for _, s := range r.sentences {
		if m := quotedError.FindStringSubmatch(s.text); m != nil && s.tells() {
			if text := strings.TrimPrefix(strings.Join(m[1:], ""), "Error: "); strings.Count(text, " ") > 1 && !strings.Contains(text, " = ") &&
				!strings.HasPrefix(text, "terraform ") && !noChanges.MatchString(text+" ") && !pluginGone.MatchString(text) &&
				!consumer.MatchString(s.text) {
				return scenario.ErrorSignature(text, "")
			}
		}
	}
	announced := false
	for _, l := range r.lines {
		if l.blank() || l.place.Post > 0 {
			continue
		}
		text, _ := tfoutput.Unbox(l.text[:min(len(l.text), maxSentenceBytes)])
		if l.use == unused && (announced || l.fence > 0 && (l.section == inActual || l.section == inOutput)) && failing.MatchString(text) &&
			!tfoutput.IsPersonal(text) {
			return scenario.ErrorSignature(text, "")
		}
		announced = announcing.MatchString(text) || l.use == output && blockStart.MatchString(text)
	}
	return ""
}

var (
	failing    = words(`error|failed|invalid|expected|cannot|must|unable`)
	announcing = regexp.MustCompile(`(?i)\b(following|below|this) error|\b(error|fails with)( message)?:$`)
	another    = words(`(another|second|separate|different|unrelated) (bug|issue|problem)|same (problem|issue|thing) (with|for|when)`)
)

func (r *reader) readSecondBugs(primary *failure) {
	for _, f := range r.failures {
		known := primary != nil && (f.kind == primary.kind && f.kind != scenario.Error || f.signature == primary.signature)
		if known || f.signature == "" || len(r.SecondBugs) >= 5 {
			continue
		}
		r.SecondBugs = appendNew(r.SecondBugs, "The thread also pastes another failure: "+prose.Clip(f.Summary, 120))
	}
	for _, s := range r.sentences {
		if at := another.FindStringIndex(s.text); at != nil && len(r.SecondBugs) < 5 && len(r.namesIn(s.text[at[1]:], false)) > 0 {
			r.SecondBugs = appendNew(r.SecondBugs, "The thread also says: "+s.text)
		}
	}
}
