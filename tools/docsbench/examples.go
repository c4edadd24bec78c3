package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// example is the first configuration on a resource's documentation page.
type example struct {
	name, config string
}

var (
	fence     = regexp.MustCompile("(?s)```(?:hcl|terraform)\r?\n(.*?)```")
	localFile = regexp.MustCompile(`\b(template)?file\w*\(`)
)

var failedOpen = regexp.MustCompile(`open (\S+): no such file or directory`)

// opensOwnFile reports whether a run failed at a file that the example itself names.
func (e example) opensOwnFile(reason string) bool {
	m := failedOpen.FindStringSubmatch(reason)
	return m != nil && strings.Contains(e.config, m[1]+`"`)
}

// draw returns the folder's examples in the order that the seed gives, less those
// that read a local file or are named in skip.
func draw(folder string, seed uint64, skip []string) ([]example, error) {
	pages, err := filepath.Glob(filepath.Join(folder, "*.markdown"))
	if err != nil {
		return nil, err
	}
	var examples []example
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(filepath.Base(page), ".")
		m := fence.FindSubmatch(text)
		if m == nil || localFile.Match(m[1]) || slices.Contains(skip, name) {
			continue
		}
		examples = append(examples, example{name: name, config: string(m[1])})
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no page with an example: give the provider's website/docs/r", folder)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples, nil
}
