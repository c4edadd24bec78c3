package hcledit

import (
	"regexp/syntax"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// These constants price an evaluation. One unit is about ten nanoseconds, or one byte of memory.
const (
	// maxWork allows a loop over thousands of requests, or over megabytes of text.
	maxWork = 100_000_000
	// workPerByte limits a constant's cost by the length of its source, because one report can have thousands of constants.
	workPerByte = 5000

	stepCost    = 400
	elementCost = 100
	byteCost    = 4

	maxPattern = 1000
	// maxDigits is more digits than any number below 2^maxExponent has.
	maxDigits   = 400
	maxExponent = 1024
)

// weigh charges the meter for a value's size, and returns how many values it is made of.
func (m *meter) weigh(v cty.Value, numeric bool) (count int) {
	switch {
	case !m.spend(elementCost) || v == cty.NilVal || !v.IsKnown() || v.IsNull():
	case (numeric || v.Type() == cty.Number) && readsAsHuge(v):
		m.refuse(ErrHugeNumber)
	case v.Type() == cty.String:
		m.spend(byteCost * len(v.AsString()))
	case v.CanIterateElements():
		for key, element := range v.Elements() {
			if key.Type() == cty.String && key.IsKnown() && !key.IsNull() {
				m.spend(byteCost * len(key.AsString()))
			}
			if count += m.weigh(element, numeric); m.refusal != nil {
				break
			}
		}
		// Converting a collection compares the type of each element with every other.
		m.spend(count * v.LengthInt())
	}
	return count + 1
}

// readsAsHuge reports whether a value is, or converts to, a number that would take minutes to print or add.
func readsAsHuge(v cty.Value) bool {
	switch {
	case v.IsNull():
		return false
	case v.Type() == cty.String:
		if len(v.AsString()) > maxDigits {
			return true
		}
		n, err := cty.ParseNumberVal(v.AsString())
		return err == nil && readsAsHuge(n)
	case v.Type() != cty.Number:
		return false
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return exponent > maxExponent || exponent < -maxExponent || v.AsBigFloat().IsInf()
}

// takesNumber reports whether a function may read its argument at a position as a number.
func takesNumber(name string, f function.Function, position int, expanded bool) bool {
	params := f.Params()
	if rest := f.VarParam(); rest != nil {
		params = append(params, *rest)
	}
	for i, param := range params {
		if param.Type == cty.Number && (expanded || i == min(position, len(params)-1)) {
			return true
		}
	}
	return name == "tonumber" || name == "parseint"
}

// surcharges gives the extra cost of the functions whose work or result can be far larger than their arguments. It is charged before the
// call, with arguments that are known and not null.
var surcharges = map[string]func(args []cty.Value) int{
	"join":       func(args []cty.Value) int { return byteCost * size(args[0]) * size(cty.TupleVal(args[1:])) },
	"split":      func(args []cty.Value) int { return elementCost * strings.Count(args[1].AsString(), args[0].AsString()) },
	"trim":       func(args []cty.Value) int { return size(args[0]) * size(args[1]) },
	"jsondecode": func(args []cty.Value) int { return jsonCost(args[0].AsString()) },
	"regex":      func(args []cty.Value) int { return searchCost(args[0].AsString(), size(args[1]), false) },
	"regexall":   func(args []cty.Value) int { return searchCost(args[0].AsString(), size(args[1]), true) },
	"replace": func(args []cty.Value) int {
		if pattern, ok := slashed(args[1].AsString()); ok {
			return max(searchCost(pattern, size(args[0]), true), byteCost*size(args[0])*size(args[2]))
		}
		return byteCost * strings.Count(args[0].AsString(), args[1].AsString()) * size(args[2])
	},
	"distinct": func(args []cty.Value) int { return elementCost * args[0].LengthInt() * size(args[0]) },
}

// size counts the bytes of a string, or the values in a collection.
func size(v cty.Value) (n int) {
	if v.Type() == cty.String {
		return len(v.AsString()) + 1
	}
	for range cty.DeepValues(v) {
		n++
	}
	return n
}

// jsonCost prices jsondecode, whose decoder reads the text again at each level of nesting and is slow on long numbers.
func jsonCost(text string) int {
	return len(text) * (elementCost/2 + strings.Count(text, "[") + strings.Count(text, "{") + len(text)/10_000)
}

// searchCost prices a regular expression's worst case: each instruction of the pattern runs on each byte, and a search for all matches
// reads the rest of the text again after each match.
func searchCost(pattern string, text int, all bool) int {
	if len(pattern) > maxPattern {
		return maxWork + 1
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return elementCost * len(pattern) // the function says what is wrong
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return maxWork + 1
	}
	perByte := min(len(program.Inst)*(1+program.NumCap/8), maxWork)
	if all {
		perByte = min(perByte*(1+text/4), maxWork) + elementCost
	}
	return perByte*text + elementCost*len(program.Inst)
}

// charging returns f wrapped so that each call first pays its surcharge, if it has one.
func (m *meter) charging(name string, f function.Function) function.Function {
	surcharge := surcharges[name]
	if surcharge == nil {
		return f
	}
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !m.spend(surcharge(args)) {
				return cty.DynamicVal, nil
			}
			return f.Call(args)
		},
	})
}
