package probe

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxCalls bounds the work on one configuration. The source is a stranger's, and its functions may call each other without end.
const maxCalls = 200

// testConfigs returns the configurations that declare a resource type in a Go file of acceptance tests, the shortest first.
// Nothing is executed: a function that returns formatted text is followed, and any other value gets a stand-in.
func testConfigs(source, resourceType string) (configs []string) {
	functions := functionsIn(source)
	given := constantArguments(functions)
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		e := &evaluation{functions: functions, left: maxCalls}
		text, known := e.call(functions[name], given[functions[name].Name.Name])
		// Such tests expect an error, or declare the same object twice.
		broken := strings.Contains(name, "equiresImport") || strings.Contains(strings.ToLower(name), "invalid")
		if known && !broken && strings.Contains(text, `resource "`+resourceType+`"`) {
			configs = append(configs, text)
		}
	}
	slices.SortStableFunc(configs, func(a, b string) int { return len(a) - len(b) })
	return configs
}

// constantArguments returns, by a function's name, the constants of the first call that passes any, such as a SKU.
func constantArguments(functions map[string]*ast.FuncDecl) map[string][]value {
	given := map[string][]value{}
	for _, caller := range slices.Sorted(maps.Keys(functions)) {
		for node := range ast.Preorder(functions[caller].Body) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			e := &evaluation{left: maxCalls}
			name, args := e.eval(call.Fun, nil).name, make([]value, len(call.Args))
			for i, arg := range call.Args {
				if v := e.eval(arg, nil); v.known && v.text != "" {
					args[i] = v
				}
			}
			if given[name] == nil && slices.ContainsFunc(args, func(v value) bool { return v.known }) {
				given[name] = args
			}
		}
	}
	return given
}

// functionsIn returns a Go file's functions by receiver and name, or nil if it does not parse.
func functionsIn(source string) map[string]*ast.FuncDecl {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	functions := map[string]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
			functions[receiverOf(f)+"."+f.Name.Name] = f
		}
	}
	return functions
}

// receiverOf returns the type of a method's receiver, or "" for a function.
func receiverOf(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return ""
	}
	return strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")
}

type evaluation struct {
	functions map[string]*ast.FuncDecl
	left      int
}

// value is an argument of a formatting call. One whose text is not known is written as its verb and its name suggest.
type value struct {
	text, name string
	known      bool
}

// Format implements fmt.Formatter.
func (v value) Format(out fmt.State, verb rune) {
	text := v.text
	switch name := strings.ToLower(v.name); {
	case v.known:
	case verb == 'd' && strings.Contains(name, "rand"):
		text = "2401"
	case verb == 'd' || verb == 'f' || verb == 'g':
		text = "1"
	case verb == 't':
		text = "true"
	case name == "primary" || strings.Contains(name, "location"):
		text = "westeurope"
	case name == "secondary" || name == "ternary":
		text = "northeurope"
	case strings.Contains(name, "config") || strings.Contains(name, "template"):
	default:
		text = "tests"
	}
	if verb == 'q' {
		text = strconv.Quote(text)
	}
	_, _ = io.WriteString(out, text)
}

// call follows a function's assignments up to its return.
func (e *evaluation) call(f *ast.FuncDecl, args []value) (string, bool) {
	locals := map[string]value{}
	if receiverOf(f) != "" && len(f.Recv.List[0].Names) > 0 {
		locals[f.Recv.List[0].Names[0].Name] = value{name: receiverOf(f)}
	}
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			if len(args) > 0 {
				locals[name.Name], args = cmp.Or(args[0], value{name: name.Name}), args[1:]
			}
		}
	}
	for _, statement := range f.Body.List {
		if assign, ok := statement.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
			if name, ok := assign.Lhs[0].(*ast.Ident); ok {
				locals[name.Name] = e.eval(assign.Rhs[0], locals)
			}
		} else if result, ok := statement.(*ast.ReturnStmt); ok && len(result.Results) == 1 {
			v := e.eval(result.Results[0], locals)
			return v.text, v.known
		}
	}
	return "", false
}

func (e *evaluation) eval(expr ast.Expr, locals map[string]value) value {
	if e.left--; e.left < 0 {
		return value{}
	}
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(expr.Value)
		if err != nil {
			text = expr.Value
		}
		return value{text: text, known: true}
	case *ast.Ident:
		if v, isLocal := locals[expr.Name]; isLocal {
			return v
		}
		return value{text: expr.Name, name: expr.Name, known: expr.Name == "true" || expr.Name == "false"}
	case *ast.CompositeLit:
		return value{name: types.ExprString(cmp.Or[ast.Expr](expr.Type, ast.NewIdent("")))}
	case *ast.SelectorExpr:
		return value{name: expr.Sel.Name}
	case *ast.BinaryExpr:
		left, right := e.eval(expr.X, locals), e.eval(expr.Y, locals)
		return bounded(left.text+right.text, left.known && right.known && expr.Op == token.ADD)
	case *ast.CallExpr:
		return e.evalCall(expr, locals)
	}
	return value{}
}

func (e *evaluation) evalCall(call *ast.CallExpr, locals map[string]value) value {
	name, receiver := e.eval(call.Fun, nil).name, ""
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		receiver = e.eval(method.X, locals).name
	}
	args, operands := make([]value, len(call.Args)), make([]any, len(call.Args))
	for i, arg := range call.Args {
		args[i] = e.eval(arg, locals)
		operands[i] = args[i]
	}
	switch f := e.functions[receiver+"."+name]; {
	case name == "Sprintf" && len(args) > 0 && args[0].known && strings.Count(args[0].text, "%") < maxCalls*4:
		return bounded(fmt.Sprintf(args[0].text, operands[1:]...), true)
	case strings.HasSuffix(name, "Compose"):
		var joined strings.Builder
		for _, arg := range args {
			joined.WriteString(arg.text)
		}
		return bounded(joined.String(), true)
	case f != nil:
		return bounded(e.call(f, args))
	case strings.HasSuffix(receiver, "Resource"):
		return value{known: true} // Another file has these parents, and repair will add them.
	}
	return value{name: name}
}

// maxConfig is the size of the largest configuration that is worth a run.
const maxConfig = 64 << 10

func bounded(text string, known bool) value {
	if !known || len(text) > maxConfig {
		return value{}
	}
	return value{text: text, known: true}
}
