package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// example is a configuration on a resource's documentation page, or those of an acceptance test.
type example struct {
	name  string
	steps []string
}

var (
	fence     = regexp.MustCompile("(?s)```(?:hcl|terraform)\r?\n(.*?)```")
	localFile = regexp.MustCompile(`\b(template)?file\w*\(`)
)

var failedOpen = regexp.MustCompile(`open (\S+): no such file or directory`)

// opensOwnFile reports whether a run failed at a file that the example itself names.
func (e example) opensOwnFile(reason string) bool {
	m := failedOpen.FindStringSubmatch(reason)
	return m != nil && strings.Contains(strings.Join(e.steps, ""), m[1]+`"`)
}

// draw returns the folder's examples in the order that the seed gives, less those
// that read a local file or are named in skip.
func draw(folder string, seed uint64, skip []string) ([]example, error) {
	pages, _ := filepath.Glob(filepath.Join(folder, "*.m*")) // A folder that is not there has none.
	tests, _ := filepath.Glob(filepath.Join(folder, "*", "*_resource_test.go"))
	var examples []example
	for _, file := range slices.Concat(pages, tests) {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		if filepath.Ext(file) != ".go" {
			examples = append(examples, onPage(name, string(text))...)
		} else if !slices.Contains(skip, name) {
			for test, steps := range probe.TestSteps(string(text)) {
				examples = append(examples, example{name + "#" + test, steps})
			}
		}
	}
	examples = slices.DeleteFunc(examples, func(e example) bool {
		return slices.ContainsFunc(e.steps, localFile.MatchString) || slices.Contains(skip, e.name)
	})
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no example: give the provider's website/docs/r or internal/services", folder)
	}
	slices.SortFunc(examples, func(a, b example) int { return strings.Compare(a.name, b.name) })
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples, nil
}

// onPage returns a page's examples that declare a resource. The first has the page's name, and the others a number too.
func onPage(page, text string) (examples []example) {
	for i, m := range fence.FindAllStringSubmatch(text, -1) {
		name := page
		if i > 0 {
			name = fmt.Sprint(page, "#", i+1)
		}
		// An example for the provider's beta twin is not this provider's.
		provider := scenario.ProviderName(*address)
		if strings.Contains(m[1], `resource "`+provider+"_") && !strings.Contains(m[1], provider+"-beta") {
			examples = append(examples, example{name, []string{m[1]}})
		}
	}
	return examples
}
