package report

import (
	"regexp"
	"slices"
	"strings"
)

const stated = "(`[^`]*`|\"[^\"]*\"|-?\\d+(?:\\.\\d+)?\\b|true\\b|false\\b|null\\b|empty\\b)"

var (
	// statement gives an attribute's value: "`fqdn` is `a.example`", "the id should be 7".
	statement = regexp.MustCompile("(?i)`?([a-z][\\w.]*)`?(?: (?:attribute|output|value|field))?(?: of (?:the )?\\S+)?" +
		"(?: (?:should|must|would|will|to|always|still|now|just))* (?:is|be|was|are|equals?|=|==|returns?|stays?|remains?|becomes?|reads?|" +
		"gives?|shows?|(?:comes?|came) (?:back|out))(?: (?:always|still|now|just|as|set to|equal to|to|an?))* " + stated + "( \\w+)?")
	// fleeting matches values that differ from run to run or from account to account, and so cannot be asserted.
	fleeting = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}|\.\.\.|…|<\w|^"(arn:|/subscriptions)`)
	date     = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	units    = words(`characters?|chars?|bytes?|bits?|seconds?|minutes?|hours?|days?|months?|years?|items?|elements?|times?|long`)
	computed = []string{"id", "result"}
)

// toldValue is a value that the reporter saw or expected.
type toldValue struct {
	subject, value string
	at             sentence
}

// statedValues returns the first value that was seen and the first that was expected.
func (r *reader) statedValues(address string) (bad, wanted *toldValue) {
	for _, s := range r.sentences {
		for _, m := range statement.FindAllStringSubmatch(s.text, 4) {
			c := toldValue{r.subject(address, m[1], m[0]), statedValue(m[2]), s}
			if !s.own() || c.subject == "" || c.value == "" || units.MatchString(m[3]) || r.isFleeting(c.value) || r.isInput(m[1], c.value) {
				continue
			}
			expected := s.section == inExpected || strings.Contains(m[0], "should") || strings.Contains(m[0], " to be")
			if expected && wanted == nil {
				wanted = &c
			} else if !expected && bad == nil && s.tells() {
				bad = &c
			}
		}
	}
	if bad == nil {
		bad = r.printedValue()
	}
	return bad, wanted
}

// printedOutput matches a printed output whose value is too simple to be random: a small number, a boolean or an empty value.
var printedOutput = regexp.MustCompile(`^(\w+) = (-?\d{1,4}|true|false|""|\[\])$`)

// printedValue returns the wrong value if the reporter pasted exactly one output as the actual result, and otherwise nil.
func (r *reader) printedValue() (found *toldValue) {
	for _, l := range r.lines {
		pasted := (l.section == inActual || l.section == inOutput) && l.place.Post == 0 && l.use == unused && l.fence > 0
		if !pasted || !strings.Contains(l.text, " = ") {
			continue
		}
		m := printedOutput.FindStringSubmatch(l.text)
		if m == nil || found != nil || !slices.Contains(r.declared(), "output."+m[1]) {
			return nil
		}
		found = &toldValue{"output." + m[1], m[2], sentence{place: l.place}}
	}
	return found
}

// readAssertion writes the condition that a healthy build meets. It requires the expected value if any account would get that value.
// Otherwise it rules out the wrong value, which only the reported bug produces.
func (r *reader) readAssertion() {
	switch bad, wanted := r.statedValues(r.Symptom.Address); {
	case wanted != nil && (bad == nil || bad.subject == wanted.subject) && r.followsFromConfig(wanted.value, bad != nil):
		r.assert(*wanted, "==")
	case bad != nil:
		r.assert(*bad, "!=")
	}
}

// isFleeting reports whether a value would differ in our run. A date would, unless the configuration has a date to compute it from.
func (r *reader) isFleeting(value string) bool {
	return fleeting.MatchString(value) || date.MatchString(value) && !date.MatchString(r.config())
}

// followsFromConfig reports whether any account would get this expected value.
func (r *reader) followsFromConfig(value string, badNamed bool) bool {
	if strings.HasPrefix(value, `"`) && len(value) > 2 && strings.Contains(r.config(), value) {
		return true
	}
	return !badNamed && (!strings.HasPrefix(value, `"`) || value == `""`)
}

func (r *reader) assert(c toldValue, operator string) {
	switch {
	case c.value == "empty" || c.value == "[]" || c.value == "{}":
		r.Symptom.Assertion = "(" + c.subject + " == null ? 0 : length(" + c.subject + ")) " + operator + " 0"
	case c.value == "null":
		r.Symptom.Assertion = c.subject + " " + operator + " null"
	case strings.HasPrefix(c.value, `"`) && !plainNumber.MatchString(strings.Trim(c.value, `"`)):
		r.Symptom.Assertion = c.subject + " " + operator + " " + c.value
	case strings.ContainsAny(c.value[:1], "[{"):
		r.Symptom.Assertion = "jsonencode(" + c.subject + ") " + operator + " jsonencode(" + c.value + ")"
	default:
		// Prose does not tell a number from a string of digits.
		r.Symptom.Assertion = "tostring(" + c.subject + ") " + operator + ` "` + strings.Trim(c.value, `"`) + `"`
	}
	r.Places["assertion"] = c.at.place
	if attribute, ok := strings.CutPrefix(c.subject, r.Symptom.Address+"."); ok {
		r.Symptom.Attributes = []string{attribute}
	}
}

func statedValue(text string) string {
	if strings.EqualFold(text, "empty") {
		return "empty"
	}
	// A value copied from the engine's output has its backslashes doubled.
	return expression(strings.ReplaceAll(text, `\\`, `\`))
}

// subject returns the expression for a word that names an attribute or an output.
func (r *reader) subject(address, word, context string) string {
	declared := r.declared()
	for _, block := range declared {
		if strings.HasPrefix(word, block+".") {
			return word
		}
	}
	isAttribute := strings.HasPrefix(context, "`"+word+"`") || strings.Contains(word, "_") || slices.Contains(computed, word)
	switch config := r.config(); {
	case strings.Contains(word, ".") || r.owns(word) || !strings.Contains(address, ".") || slices.Contains(keywords, word):
		return ""
	// A word that the report also uses at the start of a command line is a program, and not an attribute.
	case !strings.Contains(word, "_") && !slices.Contains(r.vocabulary, word) && strings.Contains(r.story(), "`"+word+" ") &&
		!strings.Contains(r.story(), "`"+word+" ="):
		return ""
	case slices.Contains(declared, "output."+word) && !strings.Contains(config, address+"."+word):
		return "output." + word
	case isAttribute || strings.Contains(config, address+"."+word):
		return address + "." + word
	}
	return ""
}

// isInput reports whether the statement only repeats an argument of the configuration.
func (r *reader) isInput(name, value string) bool {
	for text := range strings.Lines(r.config()) {
		if left, right, ok := strings.Cut(text, "="); ok && strings.TrimSpace(left) == name {
			return strings.HasPrefix(strings.TrimSpace(right), value) || strings.Contains(right, "var.")
		}
	}
	return false
}
