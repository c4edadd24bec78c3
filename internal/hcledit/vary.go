package hcledit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// counter matches the number in a text that can be raised by one: the last, or that of a network before its size.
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
