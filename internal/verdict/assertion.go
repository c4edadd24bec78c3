package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
)

// maxAssertion bounds an assertion, which is evaluated outside the sandbox.
const maxAssertion = 4096

// CheckAssertion reports why an assertion could never be evaluated.
func CheckAssertion(assertion string) error {
	if len(assertion) > maxAssertion {
		return fmt.Errorf("the assertion is longer than %d bytes", maxAssertion)
	}
	expr, ok := hcledit.ParseExpr(assertion)
	if !ok {
		return fmt.Errorf(`the assertion %q is not an HCL expression: write one like length(random_id.a.hex) == 8`, assertion)
	}
	if len(expr.Variables()) == 0 {
		return errors.New("the assertion refers to no resource, output or request, so no build could change its result")
	}
	check := &checker{functions: hcledit.Functions()}
	_ = hclsyntax.Walk(expr, check)
	return check.err
}

// checker finds what an assertion cannot have. Loops in loops and long chains of calls multiply its cost.
type checker struct {
	functions    map[string]function.Function
	calls, loops int
	err          error
}

func (c *checker) Enter(n hclsyntax.Node) hcl.Diagnostics {
	const mostCalls = 10
	switch e := n.(type) {
	case *hclsyntax.FunctionCallExpr:
		c.calls++
		if _, known := c.functions[e.Name]; !known {
			c.err = fmt.Errorf("the assertion calls %s, which assertions do not have", e.Name)
		}
	case *hclsyntax.ForExpr:
		c.loops++
	case *hclsyntax.LiteralValueExpr:
		if hcledit.Huge(e.Val) {
			c.err = errors.New("the assertion has a number that is too large")
		}
	}
	if c.calls > mostCalls || c.loops > 2 {
		c.err = fmt.Errorf("the assertion nests more than %d calls or two loops", mostCalls)
	}
	return nil
}

func (c *checker) Exit(n hclsyntax.Node) hcl.Diagnostics {
	switch n.(type) {
	case *hclsyntax.FunctionCallExpr:
		c.calls--
	case *hclsyntax.ForExpr:
		c.loops--
	}
	return nil
}

// value judges a wrong value.
func (t trial) value() Verdict {
	if t.at >= len(t.run.Steps) {
		return t.unrelated()
	}
	if _, failed := t.run.Steps[t.at].Failure(); failed {
		return t.unrelated()
	}
	if t.want.Assertion == "" {
		return untestable("The steps ran, and nobody has said yet which value is wrong.")
	}
	if err := CheckAssertion(t.want.Assertion); err != nil {
		return untestable("%s", prose.Sentence(err.Error()))
	}
	scope, err := Scope(t.run, t.at)
	if err != nil {
		return untestable("%s", prose.Sentence(err.Error()))
	}
	expr, _ := hcledit.ParseExpr(t.want.Assertion)
	// can() and try() would turn a name that this version lacks into false.
	var shown []string
	for _, traversal := range expr.Variables() {
		v, diags := attributeOf(traversal).TraverseAbs(scope)
		text := strings.TrimSpace(string(attributeOf(traversal).SourceRange().SliceBytes([]byte(t.want.Assertion))))
		if diags.HasErrors() {
			return untestable("The assertion refers to %s, which this run does not have.", text)
		}
		if line := text + " is " + clip(hcledit.Literal(v)); !slices.Contains(shown, line) && text != "requests" {
			shown = append(shown, line)
		}
	}
	result, diags := expr.Value(scope)
	switch {
	case diags.HasErrors():
		return untestable("The assertion cannot be evaluated: %s", prose.FullStop(clip(diags[0].Summary+": "+diags[0].Detail)))
	case result.IsNull() || !result.IsKnown() || result.Type() != cty.Bool:
		return untestable("The assertion gives neither true nor false.")
	case result.True():
		return t.clean("The assertion holds.")
	}
	return t.affected(t.at, "", t.sc.Symptom.Attributes, "%s", prose.Sentence(strings.TrimSuffix("The assertion is false: "+strings.Join(shown, "; "), ": ")))
}

// attributeOf cuts a reference after the attribute of a resource that it names.
// What lies deeper, such as an element, may be missing because of the bug.
func attributeOf(t hcl.Traversal) hcl.Traversal {
	want := 3
	for i, step := range t {
		name := t.RootName()
		if attr, isAttr := step.(hcl.TraverseAttr); isAttr {
			name = attr.Name
		} else if i > 0 {
			continue
		}
		switch {
		case want == 3 && (name == "previous" || name == "data"):
			continue
		case want == 3 && name == "requests":
			want = 1
		case want == 3 && name == "output":
			want = 2
		}
		if want--; want == 0 {
			return t[:i+1]
		}
	}
	return t
}
