package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// labelCounts says how many levels of names each kind of block has in a .tf.json file.
var labelCounts = map[string]int{"resource": 2, "data": 2, "variable": 1, "output": 1, "provider": 1, "locals": 0}

// readJSONConfig converts a fence that holds a .tf.json file into a snippet in HCL. JSON does not distinguish a nested block from a map,
// so both become arguments, and repair corrects that later.
func (r *reader) readJSONConfig(from, to int) bool {
	if r.lines[from].fence == 0 || strings.TrimSpace(r.lines[from].text) != "{" || len(r.Snippets) >= maxSnippets {
		return false
	}
	text := strings.Join(r.texts(from, to), "\n")
	if len(text) > maxSnippetBytes || strings.Count(text, "{")+strings.Count(text, "[") > maxDiffs || !gjson.Valid(text) {
		return false
	}
	s := Snippet{Role: Reproduction, Lead: r.lead(from), Place: r.lines[from].place}
	for kind, value := range gjson.Parse(text).ForEach {
		if labels, known := labelCounts[kind.Str]; known {
			s.addJSONBlocks(kind.Str, labels, value)
		}
	}
	if !slices.ContainsFunc(s.Blocks, func(address string) bool { return strings.Contains(scenario.ResourceType(address), "_") }) {
		return false
	}
	r.take(from, to, code)
	r.Snippets = append(r.Snippets, s)
	return true
}

// addJSONBlocks adds the blocks in value to the snippet. labels is how many levels of JSON keys are still labels of the header.
func (s *Snippet) addJSONBlocks(header string, labels int, value gjson.Result) {
	for _, object := range value.Array() { // one object may stand for a list of one
		switch {
		case !object.IsObject():
		case labels > 0:
			for name, inner := range object.ForEach {
				s.addJSONBlocks(header+" "+hcledit.Quote(name.Str), labels-1, inner)
			}
		default:
			s.Text += header + " " + hclOf(object, 0) + "\n"
			if m := blockStart.FindStringSubmatch(header + " {"); m != nil && blockAddress(m) != "" {
				s.Blocks = append(s.Blocks, blockAddress(m))
			}
		}
	}
}

// hclOf writes a JSON value as HCL. Strings are templates in both.
func hclOf(value gjson.Result, depth int) string {
	var parts []string
	switch {
	case depth > maxDepth:
		return "null"
	case value.IsArray():
		for _, element := range value.Array() {
			parts = append(parts, hclOf(element, depth+1))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.IsObject():
		for key, inner := range value.ForEach {
			name := key.Str
			if !hclsyntax.ValidIdentifier(name) {
				name = hcledit.Quote(name)
			}
			if key.Str != "//" { // a comment
				parts = append(parts, name+" = "+hclOf(inner, depth+1)+"\n")
			}
		}
		return "{\n" + strings.Join(parts, "") + "}"
	case value.Type == gjson.String:
		return template(value.Str)
	}
	return value.Raw
}

var interpolation = regexp.MustCompile(`\$\{[^{}]*\}`)

// template quotes a string, and leaves its interpolations as they are.
func template(text string) string {
	var out strings.Builder
	inner := interpolation.FindAllString(text, -1)
	for i, plain := range interpolation.Split(text, -1) {
		quoted := hcledit.Quote(plain)
		if out.WriteString(quoted[1 : len(quoted)-1]); i < len(inner) {
			out.WriteString(inner[i])
		}
	}
	return `"` + out.String() + `"`
}
