package hcledit

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// maxExpr bounds what inlining may grow an expression to.
const maxExpr = 64 << 10

// constantFunctions are the functions that Value evaluates. A reader loses nothing when a call of one is replaced by its result.
var constantFunctions = func() map[string]function.Function {
	some := map[string]function.Function{}
	for name := range strings.FieldsSeq("abs can coalesce compact concat contains distinct element flatten keys length lookup lower " +
		"max merge min substr title tobool tolist tomap tonumber toset tostring trim trimprefix trimspace trimsuffix try upper values") {
		some[name] = functions[name]
	}
	return some
}()

// Value evaluates an expression that refers to nothing and has no loop.
func Value(expr string) (cty.Value, bool) {
	parsed, ok := ParseExpr(expr)
	if !ok || len(parsed.Variables()) > 0 || len(partsOf[*hclsyntax.ForExpr](parsed)) > 0 {
		return cty.NilVal, false
	}
	m := &meter{left: min(maxWork, workPerByte*len(expr)), functions: constantFunctions}
	v, err := m.evaluate(parsed, nil)
	return v, err == nil && v.IsWhollyKnown()
}

// StringOf evaluates an expression that is a constant string.
func StringOf(expr string) (string, bool) {
	v, ok := Value(expr)
	if !ok || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

// FromJSON reads JSON as a value: arrays become tuples, and numbers keep their digits.
func FromJSON(data json.RawMessage) (cty.Value, error) {
	var v ctyjson.SimpleJSONValue
	err := v.UnmarshalJSON(data)
	return v.Value, err
}

// Definition returns the expression behind a variable's default or a local value, or "".
func (n *Node) Definition(address string) string {
	switch found := n.Find(address); {
	case found == nil:
		return ""
	case strings.HasPrefix(address, "var."):
		return found.Get("default")
	default:
		return found.Expr
	}
}

// Inline returns expr with the file's variables and local values written out.
func (n *Node) Inline(expr string) string {
	for range 8 { // locals can refer to each other in a circle
		size := len(expr)
		next := Rewrite(expr, func(ref Ref) string {
			definition := n.Definition(ref.Address)
			if size += len(definition); size > maxExpr || definition == "" {
				return ""
			}
			if ref.Rest == "" {
				return definition
			}
			return Fold(operand(definition) + ref.Rest)
		})
		if next == expr {
			break
		}
		expr = next
	}
	return expr
}

// Fold writes a constant expression as its value, and merges constant parts
// into a quoted template. Heredocs, lists and objects stay as they are written.
func Fold(expr string) string {
	parsed, ok := ParseExpr(expr)
	if !ok || strings.HasPrefix(expr, "<<") {
		return expr
	}
	switch e := parsed.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.LiteralValueExpr:
		return expr
	case *hclsyntax.TemplateExpr:
		return foldTemplate(expr, e)
	}
	// A set is not written out, because it would become a list, which for_each does not accept.
	if v, constant := Value(expr); constant && !v.Type().IsSetType() {
		return Literal(v)
	}
	return expr
}

func foldTemplate(expr string, template *hclsyntax.TemplateExpr) string {
	for _, part := range slices.Backward(template.Parts) {
		r := part.Range()
		before, open := strings.CutSuffix(expr[:r.Start.Byte], "${")
		after, closed := strings.CutPrefix(expr[min(r.End.Byte, len(expr)):], "}")
		if !open || !closed {
			continue
		}
		v, constant := Value(Source(expr, part))
		if !constant || v.IsNull() {
			continue
		}
		// A value with $, % or { is not merged in, because with the text beside it, it could start an interpolation.
		if text, err := convert.Convert(v, cty.String); err == nil && text.AsString() != "" && !strings.ContainsAny(text.AsString(), "$%{") {
			quoted := Literal(text)
			expr = before + quoted[1:len(quoted)-1] + after
		}
	}
	return expr
}

// IsConstant reports whether Value evaluates calls of that function.
func IsConstant(function string) bool {
	_, known := constantFunctions[function]
	return known
}

// counter finds the number that Vary raises by one: the last in the text or, in a network such as 10.0.1.0/24, the one before ".0".
var counter = regexp.MustCompile(`^(.*?)(\d{1,9})(\.0/\d+|\D*)$`)

// Vary returns another literal of the same shape as an expression, or "" where that is no literal.
// A list loses its last element, or has its only one varied, and a map gains an entry.
func Vary(expr string) string {
	elements, join := Elements(expr)
	switch {
	case join != nil && strings.HasPrefix(expr, "{"):
		return join(append(elements, `added = "yes"`))
	case len(elements) > 1:
		return join(elements[:len(elements)-1])
	case len(elements) == 1 && Vary(elements[0]) != "":
		return join([]string{Vary(elements[0])})
	}
	switch value, constant := Value(expr); {
	case !constant && len(expr) > 2 && expr[0] == '"' && strings.HasSuffix(expr, `"`) && !strings.HasSuffix(expr, `}"`):
		return expr[:len(expr)-1] + `2"`
	case !constant || value.IsNull():
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.False())
	case value.Type() == cty.Number:
		return value.Add(cty.NumberIntVal(1)).AsBigFloat().Text('g', 30)
	case value.Type() == cty.String:
		if m := counter.FindStringSubmatch(value.AsString()); m != nil {
			n, _ := strconv.Atoi(m[2])
			return Quote(fmt.Sprintf("%s%0*d%s", m[1], len(m[2]), n+1, m[3]))
		}
		return Quote(value.AsString() + "2")
	}
	return ""
}
