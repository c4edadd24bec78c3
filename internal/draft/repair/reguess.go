package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

var (
	oneOf       = regexp.MustCompile(`(?i)(?:be one of|possible values are|valid values are|allowed values are):? \[?([^\]]+)`)
	choice      = regexp.MustCompile(`[\w./:*-]*[\w*]`)
	mustContain = regexp.MustCompile(`(?:must|needs to|should) contain "([^"]+)"`)
	atLeast     = regexp.MustCompile(`(?i)(?:in the range \(|at least \(?|between |(?:not|no longer) be less than |` +
		`greater than or equal to )(-?\d+)`)
	// otherGuesses are tried in turn for a text that the provider refuses without saying what it takes.
	otherGuesses = []string{`"examplename1"`, `"example-name"`, `"Standard"`}
	formats      = []struct {
		asked *regexp.Regexp
		expr  string
	}{
		{regexp.MustCompile(`(?i)uuid|guid`), byName("uuid")},
		{regexp.MustCompile(`\bARN\b`), byName("arn")},
		{regexp.MustCompile(`(?i)cidr`), byName("cidr")},
		{regexp.MustCompile(`(?i)\bIP(v4)?\b`), byName("ip")},
		{regexp.MustCompile(`(?i)\burl\b|to have a host`), byName("url")},
		{regexp.MustCompile(`(?i)rfc ?3339`), byName("rfc3339")},
		{regexp.MustCompile(`(?i)\bjson\b`), `"{}"`},
		{regexp.MustCompile(`(?i)\bHH:mm\b`), `"23:00"`},
		{regexp.MustCompile(`(?i)base64`), `"ZXhhbXBsZQ=="`},
		{regexp.MustCompile(`(?i)ISO ?8601|duration`), `"PT5M"`},
	}
)

// Choices returns the values that a diagnostic lists as allowed, unquoted.
func (f Fault) Choices() []string {
	m := oneOf.FindStringSubmatch(f.text())
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(choice.FindAllString(m[1], -1), func(word string) bool { return word == "or" || word == "and" || word == "got" })
}

// offered returns a value of the wanted type that the diagnostic's text asks for, or "".
func (f Fault) offered(want cty.Type) string {
	if choices := f.Choices(); len(choices) > 0 {
		pick := choices[0]
		if want == cty.Number {
			return shaped(pick, want)
		}
		return shaped(hcledit.Quote(pick), want)
	}
	var parts []string
	for _, m := range mustContain.FindAllStringSubmatch(f.text(), -1) {
		parts = append(parts, m[1])
	}
	if parts != nil {
		return shaped(hcledit.Quote(strings.Join(parts, "/")), want)
	}
	if m := atLeast.FindStringSubmatch(f.text()); m != nil && want == cty.Number {
		return m[1]
	}
	for _, format := range formats {
		if format.asked.MatchString(f.text()) {
			return shaped(format.expr, want)
		}
	}
	return ""
}

// reguess replaces a made-up value that was refused.
func (w *Work) reguess(f Fault) bool {
	// An error on a block may name the argument inside it by its last name alone.
	for _, p := range w.steps.Find(f.Block).Inside() {
		inside := f.Path == "" || strings.HasPrefix(p.Path, f.Path+".")
		if inside && !p.Node.IsBlock() && w.guessed[spot{f.Block, p.Path}] > 0 && slices.Contains(f.mentions(), p.Node.Name) {
			f.Path = p.Path
		}
	}
	at := spot{f.Block, f.Path}
	places, tries := w.places(at), w.guessed[at]
	if tries == 0 || tries > len(otherGuesses) || len(places) == 0 || places[0].Node.IsBlock() || asksForMore.MatchString(f.text()) {
		return false
	}
	top := places[0].Top
	field := hcledit.Lookup(w.in.Schemas.Of(top), f.Path)
	if field.Attribute == nil || field.Attribute.AttributeType == cty.NilType {
		return false
	}
	must := field.Required() || w.pinned(top, f.Path)
	options := []string{f.offered(field.Attribute.AttributeType)}
	if must && tries == 1 {
		options = append(options, w.value(top, f.Path, true))
	}
	if must {
		options = append(options, shaped(otherGuesses[tries-1], field.Attribute.AttributeType))
	}
	i := slices.IndexFunc(options, func(expr string) bool { return expr != "" && expr != places[0].Node.Expr })
	if i < 0 {
		return false
	}
	w.notes = slices.DeleteFunc(w.notes, func(n scenario.Assumption) bool { return strings.Contains(n.Text, " for "+at.String()+",") })
	for _, p := range places {
		p.Node.Expr = options[i]
	}
	w.guessed[at]++
	w.guess(at, options[i])
	return true
}
