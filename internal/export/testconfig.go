package export

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// healthyOutput is the output that holds a wrong value's assertion.
const healthyOutput = "healthy"

// stepConfigs returns each step's configuration as one tree.
func (w *writer) stepConfigs() ([]*hcledit.Node, error) {
	var configs []*hcledit.Node
	for _, step := range w.sc.Steps {
		config, err := hcledit.ParseFiles(step.Files)
		if err != nil {
			return nil, unsupported("%v", err)
		}
		if config.Child("module") != nil {
			return nil, unsupported("it has a module, which a test's inline configuration cannot load; export the zip instead")
		}
		for name := range step.Files {
			if path.Dir(name) == "." && path.Ext(name) == ".json" {
				return nil, unsupported("terraform-plugin-testing deletes %s before each step; export the zip instead", name)
			}
		}
		configs = append(configs, config)
	}
	if w.sc.Symptom.Kind != scenario.WrongValue {
		return configs, nil
	}
	return configs, w.addAssertion(configs)
}

var previousValue = regexp.MustCompile(`^previous\.`)

// addAssertion has the engine evaluate the assertion, as an output of the judged
// step. What it needs of the step before is kept in a terraform_data.
func (w *writer) addAssertion(configs []*hcledit.Node) error {
	assertion, last := w.sc.Symptom.Assertion, w.judged
	if _, ok := hcledit.ParseExpr(assertion); !ok {
		return unsupported("it has no assertion that says which value is wrong")
	}
	if assertion == scenario.Refused {
		return unsupported("it does not say with which error the provider should refuse")
	}
	var failure error
	var kept []string
	var resolve func(config *hcledit.Node, expr string) string
	resolve = func(config *hcledit.Node, expr string) string {
		return hcledit.Rewrite(expr, func(ref hcledit.Ref) string {
			switch {
			case slices.Contains([]string{"requests", "disk", "cloud", "afresh"}, ref.Root()):
				failure = unsupported("its assertion is about the recorded %s, which a test does not see", ref.Root())
			case ref.Root() == "output":
				if value := config.Find(ref.Address).Get("value"); value != "" {
					return "(" + value + ")" + ref.Rest
				}
				failure = unsupported("its assertion refers to %s, which is not declared", ref.Address)
			case ref.Root() == "previous" && (last == 0 || w.sc.Steps[last-1].Action != scenario.Apply):
				failure = unsupported("its assertion refers to the step before, which is no apply")
			case ref.Root() == "previous":
				kept = append(kept, resolve(configs[last-1], previousValue.ReplaceAllString(ref.Text, "")))
				return fmt.Sprintf("terraform_data.previous.output[%d]", len(kept)-1)
			}
			return ""
		})
	}
	output := &hcledit.Node{Name: "output", Labels: []string{healthyOutput}}
	output.Set("value", "("+resolve(configs[last], assertion)+")")
	output.Set("sensitive", "true")
	configs[last].Drop(map[string]bool{output.Address(): true})
	configs[last].Add(output)
	if len(kept) > 0 {
		before := &hcledit.Node{Name: "resource", Labels: []string{"terraform_data", "previous"}}
		after, lifecycle := before.Clone(), &hcledit.Node{Name: "lifecycle"}
		before.Set("input", "["+strings.Join(kept, ", ")+"]")
		lifecycle.Set("ignore_changes", "[input]")
		after.Add(lifecycle)
		configs[last-1].Add(before)
		configs[last].Add(after)
	}
	return failure
}

// config declares a configuration, once, and returns the expression for it.
func (w *writer) config(tree *hcledit.Node) string {
	text := "\n" + tree.String()
	if w.configs[text] == "" {
		name := w.private(fmt.Sprintf("Config%d", len(w.configs)+1))
		if w.azure {
			w.configs[text] = name + "(data)"
			w.decls = append(w.decls, w.acceptanceConfig(name, text))
		} else {
			w.configs[text] = name
			w.decls = append(w.decls, "const "+name+" = "+goString(text))
		}
	}
	return w.configs[text]
}

func otherFiles(step scenario.Step) []string {
	names := slices.Concat(slices.Collect(maps.Keys(step.Files)), slices.Collect(maps.Keys(step.Links)))
	return slices.Sorted(slices.Values(slices.DeleteFunc(names, scenario.IsConfig)))
}

func (w *writer) hasOtherFiles() bool {
	return slices.ContainsFunc(w.sc.Steps, func(s scenario.Step) bool { return len(otherFiles(s))+len(s.Folders) > 0 })
}

// layFiles returns the statements that put step i's other files beside its
// configuration, in place of the earlier steps'. With none it returns "".
func (w *writer) layFiles(i int) string {
	step := w.sc.Steps[i]
	var earlier, calls []string
	for _, before := range w.sc.Steps[:i] {
		earlier = append(earlier, otherFiles(before)...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(earlier))) {
		calls = append(calls, fmt.Sprintf("os.RemoveAll(filepath.Join(work, %q))", name))
	}
	folders := slices.Clone(step.Folders)
	for _, name := range otherFiles(step) {
		folders = append(folders, path.Dir(name))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		if name != "." {
			calls = append(calls, fmt.Sprintf("os.MkdirAll(filepath.Join(work, %q), 0o755)", name))
		}
	}
	for _, name := range otherFiles(step) {
		if target, isLink := step.Links[name]; isLink {
			calls = append(calls, fmt.Sprintf("os.Symlink(%q, filepath.Join(work, %q))", target, name))
		} else {
			calls = append(calls, fmt.Sprintf("os.WriteFile(filepath.Join(work, %q), []byte(%q), 0o644)", name, step.Files[name]))
		}
	}
	if len(calls) == 0 {
		return ""
	}
	w.imports["errors"], w.imports["os"], w.imports["path/filepath"] = true, true, true
	return `// The library makes its working folder inside dir.
		made, err := os.ReadDir(dir)
		if err != nil || len(made) == 0 {
			t.Fatalf("finding the working folder: %v", err)
		}
		work := filepath.Join(dir, made[0].Name())
		if err := errors.Join(` + "\n" + strings.Join(calls, ",\n") + `,
		); err != nil {
			t.Fatal(err)
		}
`
}
