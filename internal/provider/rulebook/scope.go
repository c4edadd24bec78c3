package rulebook

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Scope is what a rule's expressions can see.
type Scope struct {
	// ID is the object's id. In a rule about an action, it is the id of the object acted on.
	ID string
	// Self is the object, and Old the same before this write.
	Self, Old, Parent map[string]any
	// Location is the object's own, or else that of the nearest one above it that has any.
	Location string
	// Body is the body of the request.
	Body  any
	Query map[string]any
	// Get returns a stored object, List those of a collection, All those that fit
	// a pattern, and Referrers those of them that mention this object's id.
	Get, List, All, Referrers func(string) any
	// converted keeps the variables that expressions have used, in a settled scope.
	converted map[string]cty.Value
}

// Settled returns the scope for use while none of its objects changes. Evaluating many rules in it is faster.
func (s Scope) Settled() Scope {
	s.converted = map[string]cty.Value{}
	return s
}

// Variables returns what expressions in a language can name.
func (l *Language) Variables(s Scope) map[string]any {
	all := l.OwnVariables(s)
	maps.Copy(all, map[string]any{
		"id": s.ID, "name": path.Base(s.ID), "self": s.Self, "old": s.Old, "parent": s.Parent, "body": s.Body, "query": s.Query,
	})
	return all
}

// Holds reports whether the rule's condition is true. One that reads an absent
// field is false.
func (r *Rule) Holds(s Scope) bool {
	if !r.Has("when") {
		return true
	}
	value, err := r.Value("when", s)
	return err == nil && value == true
}

// Value evaluates an effect to plain JSON values. It is nil if the rule lacks the effect.
func (r *Rule) Value(effect Effect, s Scope) (any, error) {
	attribute := r.attributes[string(effect)]
	if attribute == nil {
		return nil, nil // A nil value stands for JSON's null.
	}
	if s.converted == nil {
		s = s.Settled()
	}
	for _, variable := range attribute.Expr.Variables() {
		if _, done := s.converted[variable.RootName()]; !done {
			s.converted[variable.RootName()] = toCty(r.language.Variables(s)[variable.RootName()])
		}
	}
	context := (&hcl.EvalContext{Functions: functions}).NewChild()
	context.Functions = r.language.OwnFunctions
	context = context.NewChild()
	context.Variables = s.converted
	context.Functions = map[string]function.Function{
		"get": OfText(s.Get), "list": OfText(s.List), "all": OfText(s.All), "referrers": OfText(s.Referrers),
	}
	value, diagnostics := attribute.Expr.Value(context)
	if diagnostics.HasErrors() {
		return nil, fmt.Errorf("rule %q: %w", r.Name, diagnostics)
	}
	return fromCty(value), nil
}

var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
	"flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc,
	"length": stdlib.LengthFunc, "lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc,
	"regex": stdlib.RegexFunc, "regexreplace": stdlib.RegexReplaceFunc, "replace": stdlib.ReplaceFunc, "split": stdlib.SplitFunc,
	"substr": stdlib.SubstrFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,

	"base64":   OfText(func(text string) any { return base64.StdEncoding.EncodeToString([]byte(text)) }),
	"basename": OfText(func(id string) any { return path.Base(id) }),
	"dirname":  OfText(func(id string) any { return path.Dir(id) }),
	// These are bound to the run's cloud at each evaluation.
	"get": {}, "list": {}, "all": {}, "referrers": {},
}

// OfText makes a function of one text, with any JSON value for a result.
func OfText(f func(string) any) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "text", Type: cty.String}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return toCty(f(args[0].AsString())), nil },
	})
}

func toCty(value any) cty.Value {
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case int:
		return cty.NumberIntVal(int64(value))
	case json.Number:
		// Printing 1e999999999 in full would take all of the memory.
		if _, err := value.Float64(); err == nil && !strings.ContainsAny(value.String(), "eE") {
			return cty.MustParseNumberVal(value.String())
		}
		approximate, _ := value.Float64()
		return cty.NumberFloatVal(approximate)
	case []any:
		items := make([]cty.Value, len(value))
		for i, item := range value {
			items[i] = toCty(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		if value != nil {
			fields := make(map[string]cty.Value, len(value))
			for name, field := range value {
				fields[name] = toCty(field)
			}
			return cty.ObjectVal(fields)
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func fromCty(value cty.Value) any {
	switch t := value.Type(); {
	case value.IsNull() || !value.IsKnown():
		return nil
	case t == cty.String:
		return value.AsString()
	case t == cty.Bool:
		return value.True()
	case t == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case t.IsObjectType() || t.IsMapType():
		fields := map[string]any{}
		for name, field := range value.AsValueMap() {
			fields[name] = fromCty(field)
		}
		return fields
	}
	items := []any{}
	for _, item := range value.AsValueSlice() {
		items = append(items, fromCty(item))
	}
	return items
}
