package hcledit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

func variables() map[string]cty.Value {
	var numbers, requests []cty.Value
	for i := range 2000 {
		numbers = append(numbers, cty.NumberIntVal(int64(i)))
	}
	for i := range 1000 {
		requests = append(requests, cty.ObjectVal(map[string]cty.Value{
			"url":  cty.StringVal(fmt.Sprint("https://cloud.example/things/", i)),
			"body": cty.ObjectVal(map[string]cty.Value{"text": cty.StringVal(strings.Repeat("a", 1000))}),
		}))
	}
	return map[string]cty.Value{
		"numbers": cty.TupleVal(numbers), "requests": cty.TupleVal(requests),
		"text": cty.StringVal(strings.Repeat("a", 1<<20)), "hex": cty.StringVal("1e99999999"),
	}
}

func nest(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

// Uncapped, each of these takes minutes or gigabytes.
var costly = map[string]string{
	"loops in loops":          `[for a in numbers : [for b in numbers : [for c in numbers : 1]]]`,
	"loops in a template":     `"%{for a in numbers}%{for b in numbers}%{for c in numbers}x%{endfor}%{endfor}%{endfor}"`,
	"loops in a key":          `{ ([for a in numbers : [for b in numbers : [for c in numbers : 1]]][0][0][0]) = 1 }`,
	"loops that fail":         `[for a in numbers : [for b in numbers : a.missing]]`,
	"a refusal inside can":    `can([for a in numbers : [for b in numbers : [for c in numbers : 1]]])`,
	"try inside try":          nest("try(", "1", ")", 60),
	"a string that doubles":   nest("[for s in ", "[text]", ` : "${s}${s}"]`, 40),
	"a list that doubles":     nest("[for s in ", "[1]", ` : [s, s]]`, 60),
	"a string in each turn":   `[for a in numbers : "${text}${a}"]`,
	"escapes that double":     nest("jsonencode(", `"\""`, ")", 60),
	"a long separator":        `join(text, numbers)`,
	"a long replacement":      `replace(text, "a", text)`,
	"matches that are copied": `replace(text, "/a/", text)`,
	"a large pattern":         `regex("(a{30}){30}b", text)`,
	"a search that rereads":   `regexall("a*b|a", text)`,
	"a long pattern":          `regex(text, "a")`,
	"every character":         `split("", text)`,
	"every pair":              `distinct(numbers)`,
	"a long cutset":           `trim(text, "é${text}")`,
	"deep JSON":               `jsondecode(replace(text, "a", "["))`,
}

func TestEvaluateRefusesTooMuchWork(t *testing.T) {
	scope := variables()
	for name, expr := range costly {
		_, err := hcledit.Evaluate(expr, scope)
		assert.ErrorIs(t, err, hcledit.ErrTooCostly, name)
	}
}

func TestEvaluateRefusesHugeNumbers(t *testing.T) {
	scope := variables()
	for _, expr := range []string{
		`1e99999999`, `hex + 1`, `-hex`, `hex > 1`, `floor(hex)`, `max([hex]...)`, `tonumber(hex)`, `jsondecode(hex)`,
		`numbers[hex]`, `numbers["1e99999999"]`, `1e300 * 1e300`, `parseint(text, 16)`,
	} {
		_, err := hcledit.Evaluate(expr, scope)
		assert.ErrorIs(t, err, hcledit.ErrHugeNumber, expr)
	}
}

func TestEvaluateHasRoomForWhatPeopleAssert(t *testing.T) {
	scope := variables()
	for _, expr := range []string{
		`length([for r in requests : r if can(regex("/things/[0-9]+$", r.url)) && length(r.body.text) == 1000]) == 1000`,
		`alltrue([for url in requests[*].url : startswith(url, "https://")])`,
		`length(sha256(text)) == 64 && can(regex("^a+$", text)) && length(replace(text, "b", "c")) > 0`,
		`length(regexall("[a-z]", requests[0].body.text)) == 1000`,
		`lookup({ a = 1 }, "a") == 1 && lookup(tomap({ a = 1 }), "b", null) == null && !can(lookup({}, "a"))`,
		`hex == "1e99999999" && upper(hex) != hex`,
		`{ a = 1, "b c" = 2, (hex) = 3 }["b c"] == 2 && "%{for n in [1, 2]}${n}%{endfor}" == "12"`,
	} {
		got, err := hcledit.Evaluate(expr, scope)
		require.NoError(t, err, expr)
		assert.Equal(t, cty.True, got, expr)
	}
}

func TestEqualityIsByContent(t *testing.T) {
	for expr, want := range map[string]bool{
		`split(",", "a,b") == ["a", "b"]`: true, `split(",", "a,b") == ["b", "a"]`: false, `toset(["a", "b"]) == ["b", "a"]`: true,
		`tomap({ a = 1 }) == { a = 1 }`: true, `{ a = 1 } == { b = 1 }`: false, `[] == {}`: false, `1 == "1"`: true, `1 != "01"`: true,
		`null == ""`: false, `null == null`: true, `[null] != [1]`: true,
	} {
		got, err := hcledit.Evaluate(expr, nil)
		require.NoError(t, err, expr)
		assert.Equal(t, want, got.True(), expr)
	}
}

func FuzzEvaluate(f *testing.F) {
	f.Add(`[for k, v in { a = 1 } : "${k}%{if v > 0}x%{endif}"][0] == join("", regexall("a|x", a.b[*].c[0]))`)
	f.Add(`replace(trim(a.b[0].c, "x"), "/a/", "$0") != try(distinct(split("", jsondecode("1"))), null)`)
	scope, err := hcledit.FromJSON([]byte(`{"a":{"b":[{"c":"ax"},null]}}`))
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, expr string) {
		if v, err := hcledit.Evaluate(expr, scope.AsValueMap()); err == nil {
			require.NotEqual(t, cty.NilVal, v)
		}
	})
}

// BenchmarkRefusal measures how long the cap lets an expression run.
func BenchmarkRefusal(b *testing.B) {
	scope := variables()
	for name, expr := range costly {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = hcledit.Evaluate(expr, scope)
			}
		})
	}
}
