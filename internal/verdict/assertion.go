package verdict

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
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
	known := hcledit.Functions()
	var err error
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := n.(*hclsyntax.FunctionCallExpr); isCall {
			if _, found := known[call.Name]; !found {
				err = fmt.Errorf("the assertion calls %s, which assertions do not have", call.Name)
			}
		}
		return nil
	})
	return err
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
		return untestable("%s", sentence(err.Error()))
	}
	scope, err := Scope(t.run, t.at)
	if err != nil {
		return untestable("%s", sentence(err.Error()))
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
		return untestable("The assertion cannot be evaluated: %s", sentence(clip(diags[0].Summary+": "+diags[0].Detail)))
	case result.IsNull() || !result.IsKnown() || result.Type() != cty.Bool:
		return untestable("The assertion gives neither true nor false.")
	case result.True():
		return t.clean("The assertion holds.")
	}
	return t.affected(t.at, "", t.sc.Symptom.Attributes, "%s", sentence(strings.TrimSuffix("The assertion is false: "+strings.Join(shown, "; "), ": ")))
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

// Scope returns what an assertion can refer to after the step with that index.
func Scope(run record.Run, step int) (*hcl.EvalContext, error) {
	tree, err := stateTree(run.Steps[step])
	if err != nil {
		return nil, err
	}
	if step > 0 {
		if tree["previous"], err = stateTree(run.Steps[step-1]); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(tree)
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	root, err := hcledit.FromJSON(data)
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	return &hcl.EvalContext{Variables: root.AsValueMap(), Functions: hcledit.Functions()}, nil
}

type tree map[string]any

func (t tree) branch(name string) tree {
	if _, ok := t[name].(tree); !ok {
		t[name] = tree{}
	}
	branch, _ := t[name].(tree)
	return branch
}

func stateTree(step record.Step) (tree, error) {
	state, err := step.ReadState()
	if err != nil {
		return nil, err
	}
	root := tree{"requests": requests(step)}
	for name, output := range state.Outputs {
		root.branch("output")[name] = output.Value
	}
	for _, r := range state.Resources {
		if r.Module != "" {
			continue
		}
		byType := root
		if r.Mode == "data" {
			byType = root.branch("data")
		}
		byType.branch(r.Type)[r.Name] = instances(r)
	}
	return root, nil
}

// instances shapes a resource as expressions see it: one object, a list or a map.
func instances(r record.Resource) any {
	counted, keyed := []json.RawMessage{}, map[string]json.RawMessage{}
	for _, instance := range r.Instances {
		switch key := instance.Key.(type) {
		case nil:
			return instance.Attributes
		case string:
			keyed[key] = instance.Attributes
		default:
			counted = append(counted, instance.Attributes)
		}
	}
	if len(keyed) > 0 {
		return keyed
	}
	return counted
}

// requests lists what the provider sent while it applied, with JSON bodies decoded.
func requests(step record.Step) []tree {
	sent := []tree{}
	for _, e := range step.Traffic {
		var body any = e.Request
		if json.Valid([]byte(e.Request)) {
			body = json.RawMessage(e.Request)
		}
		sent = append(sent, tree{"phase": e.Phase, "method": e.Method, "url": e.URL, "status": e.Status, "body": body})
	}
	return sent
}

// Values lists what the symptom's resources and the outputs came to after the
// last step, as "address.attribute = value", for somebody to write an assertion from.
func Values(symptom scenario.Symptom, run record.Run) []string {
	if len(run.Steps) == 0 {
		return nil
	}
	state, _ := run.Steps[len(run.Steps)-1].ReadState()
	var lines []string
	add := func(name string, v cty.Value) {
		if !v.IsNull() {
			lines = append(lines, name+" = "+clip(hcledit.Literal(v)))
		}
	}
	for name, output := range state.Outputs {
		if v, err := hcledit.FromJSON(output.Value); err == nil {
			add("output."+name, v)
		}
	}
	for _, r := range state.Resources {
		if len(r.Instances) == 0 || (symptom.Address != "" && r.Type != symptom.ResourceType()) {
			continue
		}
		address := r.Address()
		if key := r.Instances[0].Key; key != nil {
			text, _ := json.Marshal(key)
			address += "[" + string(text) + "]"
		}
		if v, err := hcledit.FromJSON(r.Instances[0].Attributes); err == nil && !v.IsNull() && v.Type().IsObjectType() {
			for name, attribute := range v.AsValueMap() {
				add(address+"."+name, attribute)
			}
		}
	}
	slices.Sort(lines)
	return lines
}
