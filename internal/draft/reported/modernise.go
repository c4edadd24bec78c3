package reported

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// outdated lists the old syntax that still parses, but that Terraform has refused since 0.12 or 0.15.
var outdated = []rewrite{
	{regexp.MustCompile(`(?s)(variable +"[^"]+" *\{[^{}]*?\btype *= *)"(string|list|map)"`), "$1$2",
		"A variable's type was unquoted, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`(?m)^(\s*(?:tags|triggers|keepers|vars|labels|request_headers)) *\{`), "$1 = {",
		"A map that was written as a block got its `=`, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`(?s)(variable +"?[\w-]+"? *\{[^{}]*?\bdefault) *\{`), "$1 = {",
		"A map that was written as a block got its `=`, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`\[ *"\$\{([\w.]+\.\*\.\w+)\}" *\]`), "$1",
		"The brackets around a list were removed, as Terraform 0.12 and later want it."},
	{oneLabel, `$1 "example" {`, "A block with no name was named `example`."},
}

var oneLabel = regexp.MustCompile(`(?m)^(\s*(?:resource|data) +"\w+") *\{`)

func (d *drafter) modernise(c config) config {
	for _, row := range outdated {
		if edited := row.pattern.ReplaceAllString(string(c), row.with); edited != string(c) && parses(edited) {
			c = config(edited)
			d.note("%s", row.note)
		}
	}
	return d.quoteBareWords(d.unquoteReferences(d.replaceConstructors(c)))
}

var (
	referenceList   = regexp.MustCompile(`\b(?:depends_on|ignore_changes) *= *\[[^\[\]]*"[^\[\]]*\]`)
	quotedReference = regexp.MustCompile(`"(?:\$\{)?([A-Za-z_][\w.-]*)\}?"`)
)

// unquoteReferences lets repair and reduction see what depends_on and ignore_changes name.
func (d *drafter) unquoteReferences(c config) config {
	edited := c.splice(0, len(c), referenceList.ReplaceAllStringFunc(string(c), func(list string) string {
		return quotedReference.ReplaceAllString(list, "$1")
	}))
	if edited != c {
		d.note("References were unquoted, as Terraform 0.12 and later want it.")
	}
	return edited
}

// binds reports whether a for expression may declare the word as its variable.
func (c config) binds(word string) bool {
	return strings.Contains(string(c), "for "+word) || strings.Contains(string(c), ", "+word+" in ") ||
		strings.Contains(string(c), ","+word+" in ")
}

// replaceConstructors writes list(…) and map(…), which the engine no longer has, with brackets and braces.
func (d *drafter) replaceConstructors(c config) config {
	for range maxMends {
		edited := c
		for _, s := range c.sites("") {
			if expr, name := withoutConstructor(s.Expr); name != "" && !strings.HasPrefix(s.owner, "var.") {
				edited = c.assign(s.Node, expr)
				d.note("`%s(…)`, which Terraform no longer has, was written with brackets or braces.", name)
				break
			}
		}
		if edited == c {
			break
		}
		c = edited
	}
	return c
}

// withoutConstructor rewrites an expression's first call of list or map, and returns which it was, or "".
func withoutConstructor(expr string) (rewritten, name string) {
	for _, call := range hcledit.Calls(expr) {
		var parts []string
		for i, arg := range call.Args {
			if text := hcledit.Source(expr, arg); call.Name == "list" {
				parts = append(parts, text)
			} else if key := hcledit.Source(expr, call.Args[i-i%2]); i%2 == 1 && strings.HasPrefix(key, `"`) {
				parts = append(parts, key+" = "+text)
			} else if i%2 == 1 {
				parts = append(parts, "("+key+") = "+text)
			}
		}
		if form := map[string]string{"list": "[%s]", "map": "{ %s }"}[call.Name]; form != "" {
			return expr[:call.Range().Start.Byte] + fmt.Sprintf(form, strings.Join(parts, ", ")) + expr[call.Range().End.Byte:], call.Name
		}
	}
	return expr, ""
}

// takesKeywords matches the paths at which the language itself has bare words.
var takesKeywords = regexp.MustCompile(`lifecycle|provisioner|^providers\.|(^|\.)(providers?|iterator|depends_on)$`)

// quoteBareWords turns placeholders that happen to parse, such as `name = REDACTED` and `name = my-name`, into strings or variables. A
// real reference is never a single word.
func (d *drafter) quoteBareWords(c config) config {
	sites, left := c.sites(""), maxMends
	for _, s := range slices.Backward(sites) {
		if left == 0 || strings.HasPrefix(s.owner, "var.") && s.path != "default" || takesKeywords.MatchString(s.path) {
			continue
		}
		words, join := hcledit.Elements(s.Expr)
		if !strings.HasPrefix(s.Expr, "[") || join == nil {
			words, join = []string{s.Expr}, func(one []string) string { return one[0] }
		}
		values := slices.Clone(words)
		for i, word := range words {
			if hclsyntax.ValidIdentifier(word) && !slices.Contains([]string{"true", "false", "null"}, word) && !c.binds(word) {
				values[i] = asValue(word)
				d.note("The bare word `%s` was read as a value.", excerpt(word))
			}
		}
		// The edit is skipped if an earlier one changed a map inside this list, because the list's offsets are then out of date.
		if !slices.Equal(words, values) && strings.HasPrefix(string(c[s.Inner:]), s.Expr) {
			c, left = c.assign(s.Node, join(values)), left-1
		}
	}
	return c
}

func asValue(word string) string {
	switch lower := strings.ToLower(word); {
	case lower == "true" || lower == "false":
		return lower
	case word == lower && strings.Contains(word, "_"):
		// A snake_case word is probably the name of a value, so it becomes a variable. Repair gives undeclared variables a value.
		return "var." + word
	}
	return hcledit.Quote(word)
}
