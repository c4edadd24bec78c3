package reported

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// damage lists broken text beside its mended form. Both stand inside a resource unless they open one.
var damage = map[string][2]string{
	"typographic quotes":    {"a = “x”", `a = "x"`},
	"single quotes":         {"a = 'x'", `a = "x"`},
	"escaped underscore":    {`a\_b = 1`, "a_b = 1"},
	"emphasis":              {"**a = 1**", "a = 1"},
	"brace on its own line": {"b\n{\na = 1\n}", "b { a = 1 }"},
	"omitted value":         {"a = ...\nb = 1", "b = 1"},
	"omitted lines":         {"... more settings\na = 1\n[...]", "a = 1"},
	"omitted elements":      {`a = ["x", ...]`, `a = ["x", ]`},
	"pointing remark":       {"a = 1 <-- this one", "a = 1"},
	"remark after a value":  {`a = "x" (any name will do)`, `a = "x"`},
	"placeholder":           {"a = <your name>", `a = "<your name>"`},
	"placeholder in a list": {"a = [<id>]", `a = ["<id>"]`},
	"stars":                 {"a = *****", `a = "*****"`},
	"bare word": {"a = REDACTED\nb = True\nc = [for x in y.z : { k = x }]",
		`a = "REDACTED" b = true c = [for x in y.z : { k = x }]`},
	"bare name":          {"a = subnet_id", "a = var.subnet_id"},
	"lost quote":         {"a = \"x\nb = 1", `a = "x" b = 1`},
	"cut short":          {"b = 1\na = \"${var.", "b = 1"},
	"trailing commas":    {"a = 1,\nb = 2;", "a = 1 b = 2"},
	"colon":              {"a: 1", "a = 1"},
	"lost comma":         {"a = [\n\"x\"\n\"y\"\n]", `a = [ "x", "y" ]`},
	"dotted key":         {"a = {\nk8s.io/role:x = 1\n}", `a = { "k8s.io/role:x" = 1 }`},
	"set twice":          {"a = 1\na = 2", "a = 1 # a = 2"},
	"prose":              {"a = 1\nand lots of other stuff here\nb = 2", "a = 1 b = 2"},
	"lost inner brace":   {"  b {\n    a = 1\n  c = 2", "b { a = 1 } c = 2"},
	"lost bracket":       {"  a = [\n    1,\n  c = 2", "a = [ 1, ] c = 2"},
	"one brace too many": {"  b {\n  }\n  }\n  c = 2", "b { } c = 2"},
	"map as a block":     {"tags {\na = 1\n}", "tags = { a = 1 }"},
	"bracketed splat":    {`a = ["${x_y.z.*.id}"]`, "a = x_y.z.*.id"},
	"list function":      {`a = list("x", "y")`, `a = ["x", "y"]`},
	"map function":       {`a = map("k", 1, var.b, list(2))`, `a = { "k" = 1, (var.b) = [2] }`},
	"quoted references":  {`depends_on = ["x_y.w", "${x_y.v}"]`, `depends_on = [x_y.w, x_y.v]`},
	"default as a block": {"variable \"v\" {\ndefault {\na = 1\n}\n}", `variable "v" { default = { a = 1 } }`},
	"on one line":        {`resource "x_y" "z" { a = 1 b { c = "d" } e = [1] }`, `resource "x_y" "z" { a = 1 b { c = "d" } e = [1] }`},
	"lost last brace": {"resource \"x_y\" \"z\" {\n  a = 1\nresource \"x_y\" \"w\" {}",
		`resource "x_y" "z" { a = 1 } resource "x_y" "w" {}`},
	"no name":     {`resource "x_y" {}`, `resource "x_y" "example" {}`},
	"quoted type": {"variable \"v\" {\ntype = \"list\"\n}", `variable "v" { type = list }`},
}

func inResource(text string) string {
	if strings.HasPrefix(text, "resource") || strings.HasPrefix(text, "variable") {
		return text + "\n"
	}
	return "resource \"x_y\" \"z\" {\n" + text + "\n}\n"
}

func TestMend(t *testing.T) {
	var notes []string
	for name, pair := range damage {
		d := &drafter{}
		got := d.mend(inResource(pair[0]))
		assert.True(t, parses(string(got)), name)
		assert.Equal(t, strings.Fields(inResource(pair[1])), strings.Fields(got.formatted()), name)
		assert.NotEmpty(t, d.notes, "%s is mended without a word", name)
		notes = append(notes, d.notes...)
	}
	for _, row := range slices.Concat(rewrites, outdated) {
		assert.Contains(t, notes, row.note, "the row has no example")
	}
}

func TestSoundTextIsLeftAlone(t *testing.T) {
	text := inResource("a = <<EOT\n“quoted” ...\n{\nEOT\nb = [for v in var.x : f(v...)]\nprovider = x\nlifecycle {\nignore_changes = [a]\n}")
	d := &drafter{}
	assert.Equal(t, config(text), d.mend(text))
	assert.Empty(t, d.notes)
}

func FuzzMend(f *testing.F) {
	for _, pair := range damage {
		f.Add(inResource(pair[0]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.True(t, parses(string((&drafter{}).mend(text))))
	})
}
