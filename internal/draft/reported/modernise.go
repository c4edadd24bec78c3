package reported

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

// outdated lists what parses, and is refused since Terraform 0.12 or 0.15.
var outdated = []rewrite{
	{regexp.MustCompile(`(?s)(variable +"[^"]+" *\{[^{}]*?\btype *= *)"(string|list|map)"`), "$1$2", "A variable's type was unquoted, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`(?m)^(\s*(?:tags|triggers|keepers|vars|labels|request_headers)) *\{`), "$1 = {", "A map that was written as a block got its `=`, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`(?s)(variable +"?[\w-]+"? *\{[^{}]*?\bdefault) *\{`), "$1 = {", "A map that was written as a block got its `=`, as Terraform 0.12 and later want it."},
	{regexp.MustCompile(`\[ *"\$\{([\w.]+\.\*\.\w+)\}" *\]`), "$1", "The brackets around a list were removed, as Terraform 0.12 and later want it."},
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

// replaceConstructors writes list(…) and map(…), which the engine no longer has, with brackets and braces.
func (d *drafter) replaceConstructors(c config) config {
	for range maxMends {
		call := c.constructor()
		if call == nil {
			break
		}
		var parts []string
		for i, arg := range call.Args {
			switch text := c.text(arg.Range()); {
			case call.Name == "list":
				parts = append(parts, text)
			case i%2 == 1:
				key := c.text(call.Args[i-1].Range())
				if !strings.HasPrefix(key, `"`) {
					key = "(" + key + ")"
				}
				parts = append(parts, key+" = "+text)
			}
		}
		form := map[string]string{"list": "[%s]", "map": "{ %s }"}[call.Name]
		edited := c.replace(call.Range(), fmt.Sprintf(form, strings.Join(parts, ", ")))
		if edited == c {
			break
		}
		c = edited
		d.note("`%s(…)`, which Terraform no longer has, was written with brackets or braces.", call.Name)
	}
	return c
}

// constructor returns the first call of list or map that is no type, or nil.
func (c config) constructor() (found *hclsyntax.FunctionCallExpr) {
	if !strings.Contains(string(c), "list(") && !strings.Contains(string(c), "map(") {
		return nil
	}
	for _, s := range c.sites("") {
		if s.value == nil || strings.HasPrefix(s.owner, "var.") {
			continue
		}
		_ = hclsyntax.VisitAll(s.value, func(n hclsyntax.Node) hcl.Diagnostics {
			if call, ok := n.(*hclsyntax.FunctionCallExpr); ok && found == nil && (call.Name == "list" || call.Name == "map") {
				found = call
			}
			return nil
		})
	}
	return found
}

var (
	referenceList   = regexp.MustCompile(`\b(?:depends_on|ignore_changes) *= *\[[^\[\]]*"[^\[\]]*\]`)
	quotedReference = regexp.MustCompile(`"(?:\$\{)?([A-Za-z_][\w.-]*)\}?"`)
)

// unquoteReferences lets repair and reduction see what depends_on and ignore_changes name.
func (d *drafter) unquoteReferences(c config) config {
	edited := c.splice(0, len(c), referenceList.ReplaceAllStringFunc(string(c), func(list string) string { return quotedReference.ReplaceAllString(list, "$1") }))
	if edited != c {
		d.note("References were unquoted, as Terraform 0.12 and later want it.")
	}
	return edited
}

// quoteBareWords makes strings or variables of placeholders that parse, such as `name = REDACTED`
// and `name = my-name`: no reference is one word.
func (d *drafter) quoteBareWords(c config) config {
	var words []hcl.Range
	for _, s := range c.sites("") {
		last := s.path[strings.LastIndexByte(s.path, '.')+1:]
		if s.value == nil || strings.HasPrefix(s.owner, "var.") && s.path != "default" || strings.Contains(s.path, "lifecycle") || strings.Contains(s.path, "provisioner") ||
			slices.Contains([]string{"provider", "providers", "iterator", "depends_on"}, last) || strings.HasPrefix(s.path, "providers.") {
			continue
		}
		values := []hclsyntax.Expression{s.value}
		if list, ok := s.value.(*hclsyntax.TupleConsExpr); ok {
			values = list.Exprs
		}
		for _, value := range values {
			if word := hcl.ExprAsKeyword(value); word != "" && word != "true" && word != "false" && word != "null" && !c.binds(word) {
				words = append(words, value.Range())
			}
		}
	}
	slices.SortFunc(words, func(a, b hcl.Range) int { return b.Start.Byte - a.Start.Byte })
	for _, at := range words[:min(len(words), maxMends)] {
		word := c.text(at)
		if lower := strings.ToLower(word); lower == "true" || lower == "false" {
			c = c.replace(at, lower)
		} else if word == lower && strings.Contains(word, "_") {
			// It names a value rather than being one. Repair fills a variable that is not declared.
			c = c.replace(at, "var."+word)
		} else {
			c = c.replace(at, hcledit.Quote(word))
		}
		d.note("The bare word `%s` was read as a value.", excerpt(word))
	}
	return c
}

// binds reports whether a for expression may give the word its meaning.
func (c config) binds(word string) bool {
	return strings.Contains(string(c), "for "+word) || strings.Contains(string(c), ", "+word+" in ") || strings.Contains(string(c), ","+word+" in ")
}
