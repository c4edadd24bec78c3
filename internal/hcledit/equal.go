package hcledit

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// byContent maps the engine's == and != to the versions that Evaluate uses, which ignore types.
var byContent = map[*hclsyntax.Operation]*hclsyntax.Operation{
	hclsyntax.OpEqual:    comparison(true),
	hclsyntax.OpNotEqual: comparison(false),
}

func comparison(wantSame bool) *hclsyntax.Operation {
	operand := function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	return &hclsyntax.Operation{Type: cty.Bool, Impl: function.New(&function.Spec{
		Params: []function.Parameter{operand, operand}, Type: function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(SameContent(args[0], args[1]) == wantSame), nil
		},
	})}
}

// SameContent reports whether two known values are equal when their types are ignored.
func SameContent(a, b cty.Value) bool {
	keyed := func(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() && b.IsNull()
	case a.Type().IsPrimitiveType() && b.Type().IsPrimitiveType():
		x, _ := convert.Convert(a, cty.String) // every primitive has a spelling
		y, _ := convert.Convert(b, cty.String)
		return x.RawEquals(y)
	case !a.CanIterateElements() || !b.CanIterateElements() || keyed(a) != keyed(b):
		return false
	case keyed(a):
		return maps.EqualFunc(a.AsValueMap(), b.AsValueMap(), SameContent)
	case a.Type().IsSetType() != b.Type().IsSetType():
		if a.Type().IsSetType() {
			a, b = b, a
		}
		set, err := convert.Convert(a, cty.Set(cty.DynamicPseudoType))
		return err == nil && SameContent(set, b)
	}
	return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), SameContent)
}
