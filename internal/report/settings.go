package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

const tickedName = "`[a-z]\\w*`"

var (
	// assignedInProse matches an assignment within a sentence, such as "length = 8".
	assignedInProse = regexp.MustCompile(`\b([a-z]\w*) ?= ?("[^"]*"|\[[^\]]*\]|-?\d+\b|true|false)`)
	// toldInProse matches "`length` of 8" or "`a` and `b` both set to false". Without "to" or "of", only a number or a boolean counts.
	toldInProse = regexp.MustCompile("(" + tickedName + "(?:(?:,| and|, and) " + tickedName + ")*)(?: (?:is|are|was|were|all|both|each))*" +
		"(?:(?: set| equal)? (?:to|of) " + stated + "|(?: set to| to| of)? (-?\\d+|true|false|zero)\\b)( \\w+)?")
)

// readSettings records the values that a sentence gives to arguments. The first value for each name is kept.
func (r *reader) readSettings(s sentence) {
	if !s.tells() || conditional.MatchString(s.text) {
		return
	}
	for _, m := range assignedInProse.FindAllStringSubmatch(s.text, 8) {
		r.addSetting(m[1], m[2])
	}
	for _, m := range toldInProse.FindAllStringSubmatch(s.text, 8) {
		for _, name := range ticked.FindAllStringSubmatch(m[1], 8) {
			if !units.MatchString(m[4]) && !r.owns(name[1]) {
				r.addSetting(name[1], m[2]+m[3])
			}
		}
	}
}

func (r *reader) addSetting(name, text string) {
	value := expression(text)
	if _, seen := r.Settings[name]; seen || value == "" || len(r.Settings) >= maxPasted || slices.Contains(keywords, name) {
		return
	}
	if r.Settings == nil {
		r.Settings = map[string]string{}
	}
	r.Settings[name] = value
}

// contradicts reports whether the configuration gives an argument literals, and none of them is value.
func (r *reader) contradicts(name, value string) bool {
	written := regexp.MustCompile(`(?m)^\s*`+regexp.QuoteMeta(name)+` *= *("[^"$]*"|[\d.-]+|true|false)`).FindAllStringSubmatch(r.config(), -1)
	return value != "" && len(written) > 0 && !slices.ContainsFunc(written, func(m []string) bool {
		return strings.EqualFold(strings.Trim(m[1], `"`), strings.Trim(value, `"`))
	})
}

// vague are the words that can follow "set it to" without being a value.
var vague = []string{"a", "an", "the", "any", "some", "another", "something", "anything", "one", "be", "its", "it", "other", "new",
	"include", "use", "match", "see"}

// expression writes a value from prose as HCL, or returns "" for what is no value.
func expression(text string) string {
	text = strings.TrimSpace(strings.Trim(text, "`"))
	if name, value, ok := strings.Cut(text, "="); ok && hclsyntax.ValidIdentifier(strings.TrimSpace(name)) {
		text = strings.TrimSpace(value)
	}
	if lower := strings.ToLower(text); lower == "true" || lower == "false" || lower == "null" {
		return lower
	} else if lower == "zero" {
		return "0"
	} else if text == "" || slices.Contains(vague, lower) {
		return ""
	}
	if expr, ok := hcledit.ParseExpr(text); ok && len(expr.Variables()) == 0 &&
		(strings.ContainsAny(text[:1], `"[{`) || plainNumber.MatchString(text)) {
		return text
	}
	return hcledit.Quote(strings.Trim(text, `"'`))
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// readQuotedSource records the arguments in the lines of configuration that a pasted error quotes.
func (r *reader) readQuotedSource(source []string, at line) {
	quoted, err := hcledit.Parse(strings.Join(source, "\n") + "\n")
	if err != nil || at.place.Post > 0 {
		return
	}
	for _, argument := range quoted.Body {
		if _, constant := hcledit.Value(argument.Expr); constant {
			r.addSetting(argument.Name, argument.Name+" = "+argument.Expr)
		}
	}
}

var varFlag = regexp.MustCompile(`(?:-var[ =]['"]?|\bTF_VAR_)(\w+)=("[^"]*"|[^\s'"\x60]+)`)

// readVariables takes the values on the reporter's command lines and in their environment. A second value for a variable is an edit.
func (r *reader) readVariables() {
	ranPlain := false
	for _, l := range r.lines {
		if l.place.Post > 0 || l.section == inWorkaround || len(r.Variables) > maxPasted {
			continue
		}
		if !strings.Contains(l.text, "-var") && !strings.Contains(l.text, "TF_VAR_") {
			ranPlain = ranPlain || l.section == inSteps && strings.Contains(l.text, "apply")
			continue
		}
		for _, m := range varFlag.FindAllStringSubmatch(l.text, 8) {
			text := strings.TrimRight(m[2], ",.")
			value := cmp.Or(expression(text), hcledit.Quote(text))
			if first, seen := r.Variables[m[1]]; seen && first != value {
				r.addEdit(Edit{Verb: Set, Name: m[1], From: first, To: value, Place: l.place})
			} else if !seen && ranPlain && l.section == inSteps {
				r.addEdit(Edit{Verb: Set, Name: m[1], To: value, Place: l.place})
			} else if !seen {
				if r.Variables == nil {
					r.Variables = map[string]string{}
				}
				r.Variables[m[1]] = value
			}
		}
	}
}
