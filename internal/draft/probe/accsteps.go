package probe

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// TestSteps returns the configurations that each acceptance test in a Go file applies in turn, by the test's name. It leaves out
// a test that expects a failure, acts on the cloud itself, needs the environment, or has a configuration that cannot be read.
func TestSteps(source string) map[string][]string {
	functions, tests := functionsIn(source), map[string][]string{}
	for _, f := range functions {
		if !strings.HasPrefix(strings.ToLower(f.Name.Name), "testacc") {
			continue
		}
		if steps := stepsOf(f, functions); steps != nil {
			tests[f.Name.Name] = steps
		}
	}
	return tests
}

func stepsOf(test *ast.FuncDecl, functions map[string]*ast.FuncDecl) (steps []string) {
	locals, plain := map[string]value{}, true
	ast.Inspect(test.Body, func(node ast.Node) bool {
		e := &evaluation{functions: functions, left: maxCalls}
		switch node := node.(type) {
		case *ast.Ident:
			plain = plain && !slices.ContainsFunc(unplain, func(start string) bool { return strings.HasPrefix(node.Name, start) })
		case *ast.AssignStmt:
			locals[types.ExprString(node.Lhs[0])] = e.eval(node.Rhs[0], locals)
		case *ast.KeyValueExpr:
			if types.ExprString(node.Key) == "Config" {
				config := e.eval(node.Value, locals)
				steps, plain = append(steps, config.text), plain && config.known
			}
		}
		return true
	})
	if !plain {
		return nil
	}
	return steps
}

// unplain are the starts of the names that show that a test does more than apply configurations.
var unplain = []string{"Expect", "RequiresImport", "Disappears", "CheckWithClient", "PreConfig", "Getenv", "Skip", "preCheck"}
