package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxAssertion limits the length of an assertion. hcledit.Evaluate limits the work of evaluating it.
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
	for _, call := range hcledit.Calls(assertion) {
		if !hcledit.HasFunction(call.Name) {
			return fmt.Errorf("the assertion calls %s, which assertions do not have", call.Name)
		}
	}
	unknown := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		unknown[traversal.RootName()] = cty.DynamicVal
	}
	if len(unknown) == 0 {
		return errors.New("the assertion refers to no resource, output or request, so no build could change its result")
	}
	// An assertion that exceeds the limits with unknown values would also exceed them with real ones, so it is refused now.
	if _, err := hcledit.Evaluate(assertion, unknown); overLimit(err) {
		return fmt.Errorf("the assertion is refused: %w", err)
	}
	return nil
}

func overLimit(err error) bool {
	return errors.Is(err, hcledit.ErrTooCostly) || errors.Is(err, hcledit.ErrHugeNumber)
}

// value judges a wrong value.
func (t trial) value() Verdict {
	if t.at >= len(t.run.Steps) {
		return t.unrelated()
	}
	assertion := t.want.Assertion
	switch c, failed := t.run.Steps[t.at].Failure(); {
	case assertion == scenario.Refused && !failed:
		return t.affected(t.at, "", t.sc.Symptom.Attributes, "Step %d goes through, though the provider should refuse it.", t.at+1)
	case assertion == scenario.Refused && t.refusesClearly(c):
		return Verdict{Kind: NotAffected, Reason: "The provider refuses the configuration: " + Explain(c)}
	case failed:
		return t.unrelated()
	}
	if assertion == "" {
		return untestable("The steps ran, and nobody has said yet which value is wrong.")
	}
	if err := CheckAssertion(assertion); err != nil {
		return unreadable(err)
	}
	scope, err := Scope(t.run, t.at, t.controls...)
	if err != nil {
		return unreadable(err)
	}
	// Names are looked up first, because inside can() or try() a name that this version lacks would silently give false.
	named := namedValues(assertion)
	for _, name := range named {
		if _, diags := name.traversal.TraverseAbs(scope); diags.HasErrors() {
			return untestable("The assertion refers to %s, which this run does not have.", name.text)
		}
	}
	if len(named) > 0 && !t.stateIsOwn() {
		return untestable("The assertion reads a state that the build under test did not write: end the scenario with an apply.")
	}
	switch result, err := hcledit.Evaluate(assertion, scope.Variables); {
	case err != nil:
		return untestable("The assertion cannot be evaluated: %s", prose.FullStop(clip(err.Error())))
	case result.IsNull() || !result.IsKnown() || result.Type() != cty.Bool:
		return untestable("The assertion gives neither true nor false.")
	case result.True():
		return t.clean("The assertion holds.")
	}
	// A whole object of the cloud's is too long to quote.
	named = slices.DeleteFunc(named, func(n namedValue) bool { return strings.Contains("."+n.text, ".cloud.") })
	return t.affected(t.at, "", t.sc.Symptom.Attributes, "%s.", strings.TrimSuffix("The assertion is false: "+show(named, scope), ": "))
}

// stateIsOwn reports whether the build under test wrote the judged step's state. A plan writes none.
func (t trial) stateIsOwn() bool {
	return slices.ContainsFunc(t.sc.Steps[:t.at+1], func(s scenario.Step) bool {
		return s.ProviderVersion == "" && s.Action != scenario.Plan && s.Action != scenario.Cloud
	})
}

// namedValue is an attribute or an output that an assertion refers to.
type namedValue struct {
	text      string
	traversal hcl.Traversal
}

func namedValues(assertion string) (named []namedValue) {
	expr, _ := hcledit.ParseExpr(assertion)
	for _, whole := range expr.Variables() {
		traversal := attributeOf(whole)
		text := strings.TrimSpace(string(traversal.SourceRange().SliceBytes([]byte(assertion))))
		if !strings.HasSuffix("."+text, ".requests") && !slices.ContainsFunc(named, func(n namedValue) bool { return n.text == text }) {
			named = append(named, namedValue{text, traversal})
		}
	}
	return named
}

// show lists the first few named values, each as "name is value".
func show(named []namedValue, scope *hcl.EvalContext) string {
	const most = 6
	var shown []string
	for _, name := range named[:min(len(named), most)] {
		// Evaluating it again keeps a value that is too large from being printed.
		if v, err := hcledit.Evaluate(name.text, scope.Variables); err == nil {
			if strings.HasSuffix(name.text, "].entries") {
				v, _ = hcledit.Evaluate("keys("+name.text+")", scope.Variables) // It is an object, as it was found above.
			}
			shown = append(shown, name.text+" is "+clip(hcledit.Literal(v)))
		}
	}
	return strings.Join(shown, "; ")
}

// attributeOf shortens a reference so that it ends at the resource's attribute. Only that much must exist: anything deeper, such as an
// element, may be missing because of the bug.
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
		case want == 3 && slices.Contains([]string{"previous", afresh, "cloud", "data"}, name):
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
