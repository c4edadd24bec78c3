package hcledit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Expressions come from strangers and are evaluated outside the sandbox, so those that would cost too much get these errors.
var (
	ErrTooCostly  = errors.New("it takes more work than the limit allows: loop over less, or search shorter text")
	ErrHugeNumber = errors.New("it has a number that is too large")
)

// Evaluate gives an expression's value over variables. Its work is counted and
// capped, so one expression gets the same answer on every machine.
//
// Its == compares content. The variables come from JSON, which has lost the
// engine's types: a list must equal a tuple, and 1 equal "1".
func Evaluate(expr string, variables map[string]cty.Value) (cty.Value, error) {
	parsed, ok := ParseExpr(expr)
	if !ok {
		return cty.NilVal, errors.New("it is not an HCL expression")
	}
	m := &meter{left: maxWork, functions: functions, byContent: true}
	return m.evaluate(parsed, variables)
}

// meter counts the work of one evaluation, in the units of cost.go.
type meter struct {
	left      int
	functions map[string]function.Function
	byContent bool
	// refusal is the reason to stop. It is not returned as a diagnostic, because can() and try() would swallow that.
	refusal error
}

// evaluate returns the value of expr. It modifies expr, which must not be used again.
func (m *meter) evaluate(expr hclsyntax.Expression, variables map[string]cty.Value) (cty.Value, error) {
	scope := &hcl.EvalContext{Variables: variables, Functions: map[string]function.Function{}}
	v, diags := m.attach(expr, scope, false).Value(scope)
	switch {
	case m.refusal != nil:
		return cty.NilVal, m.refusal
	case diags.HasErrors():
		return cty.NilVal, fmt.Errorf("%s: %s", diags[0].Summary, diags[0].Detail)
	}
	return v, nil
}

// spend charges for some work, and reports whether the evaluation may go on.
func (m *meter) spend(work int) bool {
	if m.left -= min(work, maxWork+1); m.left < 0 {
		m.refuse(ErrTooCostly)
	}
	return m.refusal == nil
}

// refuse keeps the first reason to stop.
func (m *meter) refuse(why error) { m.refusal = cmp.Or(m.refusal, why) }

// attach wraps an expression and all of its parts so that they charge the meter, and adds the functions that they call to scope. numeric
// says that the expression's value will be read as a number.
func (m *meter) attach(expr hclsyntax.Expression, scope *hcl.EvalContext, numeric bool) hclsyntax.Expression {
	parts := func(numeric bool, parts ...*hclsyntax.Expression) {
		for _, part := range parts {
			if *part != nil {
				*part = m.attach(*part, scope, numeric)
			}
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		m.checkIndexes(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		m.checkIndexes(e.Traversal)
		parts(false, &e.Source)
	case *hclsyntax.IndexExpr:
		parts(false, &e.Collection)
		parts(true, &e.Key)
	case *hclsyntax.SplatExpr:
		parts(false, &e.Source, &e.Each)
	case *hclsyntax.ParenthesesExpr:
		parts(false, &e.Expression)
	case *hclsyntax.UnaryOpExpr:
		parts(true, &e.Val)
	case *hclsyntax.BinaryOpExpr:
		parts(e.Op.Impl.Params()[0].Type == cty.Number, &e.LHS, &e.RHS)
		if op := byContent[e.Op]; op != nil && m.byContent {
			e.Op = op
		}
	case *hclsyntax.ConditionalExpr:
		parts(false, &e.Condition, &e.TrueResult, &e.FalseResult)
	case *hclsyntax.ForExpr:
		parts(false, &e.CollExpr, &e.KeyExpr, &e.ValExpr, &e.CondExpr)
	case *hclsyntax.TemplateWrapExpr:
		parts(false, &e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		parts(false, &e.Tuple)
	case *hclsyntax.TemplateExpr:
		for i := range e.Parts {
			parts(false, &e.Parts[i])
		}
	case *hclsyntax.TupleConsExpr:
		for i := range e.Exprs {
			parts(false, &e.Exprs[i])
		}
	case *hclsyntax.ObjectConsExpr:
		for i := range e.Items {
			parts(false, &e.Items[i].KeyExpr, &e.Items[i].ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "" {
			parts(false, &e.Wrapped)
		}
	case *hclsyntax.FunctionCallExpr:
		f, known := m.functions[e.Name]
		if known {
			scope.Functions[e.Name] = m.charging(e.Name, f)
		}
		for i := range e.Args {
			parts(known && takesNumber(e.Name, f, i, e.ExpandFinal), &e.Args[i])
		}
	}
	return metered{expr, m, numeric}
}

func (m *meter) checkIndexes(traversal hcl.Traversal) {
	for _, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok && readsAsHuge(index.Key) {
			m.refuse(ErrHugeNumber)
		}
	}
}

// metered wraps a part of an expression, and charges the meter whenever that part is evaluated.
type metered struct {
	hclsyntax.Expression
	meter   *meter
	numeric bool
}

// Value gives an unknown value once the meter has refused, which ends every loop and call.
func (e metered) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if !e.meter.spend(stepCost) {
		return cty.DynamicVal, nil
	}
	v, diags := e.Expression.Value(scope)
	if e.meter.weigh(v, e.numeric); e.meter.refusal != nil {
		return cty.DynamicVal, nil
	}
	return v, diags
}
