package export

import (
	"cmp"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// GoTest is a regression test for terraform-plugin-testing.
type GoTest struct {
	// Name is the file's, and Func the test function's.
	Name, Func string
	Source     []byte
}

const testingModule = "github.com/hashicorp/terraform-plugin-testing/"

// writer builds one test file.
type writer struct {
	sc   scenario.Scenario
	opts Options
	// suite is empty where the options name the factories.
	suite suite
	// name is the test function's; the configurations are named after it.
	name    string
	imports map[string]bool
	// setup holds statements before the test case, and decls what follows the function.
	setup, decls []string
	configs      map[string]string
	// azure and aws are set where the test uses that suite's own helpers.
	azure, aws bool
	// judged is the index of the step in which the symptom shows.
	judged int
}

// Test returns a test that fails on a build with the bug and passes on a healthy one.
func Test(sc scenario.Scenario, opts Options) (GoTest, error) {
	sc, err := prepare(sc, &opts)
	if err != nil {
		return GoTest{}, err
	}
	w := &writer{sc: sc, opts: opts, judged: sc.JudgedStep(), imports: map[string]bool{"testing": true}, configs: map[string]string{}}
	if w.refusal(w.judged) != "" { // A healthy build gets no further either.
		w.sc.Steps = sc.Steps[:w.judged+1]
	}
	w.azure, w.aws = sc.Provider == azurerm && opts.Factories == "", sc.Provider == aws && opts.Factories == ""
	subject := cmp.Or(sc.Symptom.ResourceType(), scenario.ProviderName(sc.Provider))
	subject = strings.Trim(notWord.ReplaceAllString(subject, "_"), "_")
	suffix := "regression"
	if opts.Issue > 0 {
		suffix = fmt.Sprintf("issue%d", opts.Issue)
	} else if opts.Report > 0 {
		suffix = fmt.Sprintf("report%d", opts.Report)
	}
	if w.azure || w.aws {
		subject = strings.TrimPrefix(subject, scenario.ProviderName(sc.Provider)+"_")
	}
	w.name = "TestAcc" + camel(subject) + "_" + suffix
	if opts.Factories == "" {
		w.suite = suites[sc.Provider]
	}
	w.opts.Package = cmp.Or(opts.Package, w.suite.pkg, "provider")
	w.opts.Factories = cmp.Or(opts.Factories, w.suite.factories, "testAccProtoV6ProviderFactories")
	if !token.IsIdentifier(w.opts.Package) {
		return GoTest{}, fmt.Errorf("%q is not the name of a Go package", w.opts.Package)
	}
	if _, err := parser.ParseExpr(w.opts.Factories); err != nil {
		return GoTest{}, fmt.Errorf("the factories, %q, are not a Go expression", w.opts.Factories)
	}
	steps, err := w.steps()
	if err != nil {
		return GoTest{}, err
	}
	source, err := format.Source([]byte(w.file(w.testCase(steps))))
	if err != nil {
		return GoTest{}, fmt.Errorf("formatting the test: %w", err)
	}
	return GoTest{Name: subject + "_" + suffix + "_test.go", Func: w.name, Source: source}, nil
}

func (w *writer) testCase(steps string) string {
	var fields []string
	if w.hasOtherFiles() {
		w.setup = append(w.setup, "dir := t.TempDir()")
		fields = append(fields, "WorkingDir: dir")
	}
	if slices.ContainsFunc(w.sc.Steps, func(s scenario.Step) bool { return s.NoRefresh }) {
		fields = append(fields, "AdditionalCLIOptions: &resource.AdditionalCLIOptions{Plan: resource.PlanOptions{NoRefresh: true}}")
	}
	if w.azure {
		if call, ok := w.acceptanceCall(steps, len(fields) == 0); ok {
			return call
		}
		fields = append(fields, "PreCheck: func() { acceptance.PreCheck(t) }")
	}
	runner := "resource.Test(t, "
	if w.aws {
		runner, fields = w.acctestRunner(), append(fields, awsPreCheck)
	}
	if namespace, _, _ := strings.Cut(w.sc.Provider, "/"); w.sc.UpgradeFrom() == "" {
		fields = append(fields, w.providers("")...)
	} else if namespace != "hashicorp" {
		w.setup = append(w.setup, "// The build under test takes over the released one's state only under the same address.",
			fmt.Sprintf("t.Setenv(resource.EnvTfAccProviderNamespace, %q)", namespace))
	}
	w.use("helper/resource")
	return runner + "resource.TestCase" + block(append(fields, "Steps: []resource.TestStep"+steps)) + ")"
}

// providers returns the fields that serve the provider: the release that a step
// is pinned to, or else the build under test.
func (w *writer) providers(pin scenario.Pin) []string {
	var fields, external []string
	released := map[string]string{}
	maps.Copy(released, w.sc.Pins)
	if released[w.sc.Provider] = string(pin); pin == "" {
		delete(released, w.sc.Provider)
		protocol := "6"
		if strings.Contains(strings.ToUpper(w.opts.Factories), "V5") {
			protocol = "5"
		}
		fields = append(fields, "ProtoV"+protocol+"ProviderFactories: "+w.opts.Factories)
		for _, path := range w.suite.imports {
			w.imports[path] = true
		}
	}
	for _, provider := range slices.Sorted(maps.Keys(released)) {
		external = append(external,
			fmt.Sprintf("%q: {Source: %q, VersionConstraint: %q}", scenario.ProviderName(provider), provider, released[provider]))
	}
	if len(external) > 0 {
		fields = append(fields, "ExternalProviders: map[string]resource.ExternalProvider"+block(external))
	}
	return fields
}

func (w *writer) file(call string) string {
	var standard, others []string
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		if strings.Contains(path, ".") {
			others = append(others, strconv.Quote(path))
		} else {
			standard = append(standard, strconv.Quote(path))
		}
	}
	lines := slices.Concat([]string{"package " + w.opts.Package, "import ("}, standard, []string{""}, others, []string{")", ""})
	if w.opts.Title != "" {
		lines = append(lines, "// "+w.name+" guards against: "+w.opts.Title)
	}
	if w.opts.URL != "" {
		lines = append(lines, "// See "+w.opts.URL)
	}
	lines = append(lines, "// "+describe(w.sc), "func "+w.name+"(t *testing.T) {")
	if len(w.setup) > 0 {
		lines = append(append(lines, w.setup...), "")
	}
	return strings.Join(append(lines, call, "}", "", strings.Join(w.decls, "\n\n")), "\n")
}

// use imports a package of terraform-plugin-testing.
func (w *writer) use(pkg string) { w.imports[testingModule+pkg] = true }

// private returns a name for a declaration that no other exported test has.
func (w *writer) private(what string) string { return "t" + w.name[1:] + what }

func block(fields []string) string {
	return "{\n" + strings.Join(fields, ",\n") + ",\n}"
}

var notWord = regexp.MustCompile(`[^a-z0-9]+`)

func camel(snake string) string {
	var name string
	for word := range strings.SplitSeq(snake, "_") {
		if word != "" {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return name
}

// goString prefers a raw string, which shows a configuration as it is.
func goString(text string) string {
	if strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
