package lab

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// docPaths are where providers keep a resource's page, by its type without the provider's name.
var docPaths = []string{"website/docs/r/%s.html.markdown", "docs/resources/%s.md", "website/docs/r/%s.html.md"}

var (
	pageName  = regexp.MustCompile(`^[a-z0-9]+_([a-z0-9_]{1,150})$`)
	codeBlock = regexp.MustCompile("(?ms)^```[a-z]*[ \t]*\n(.*?)^```")
)

// Examples returns the configurations on a page of documentation that declare a resource type.
func Examples(page, resourceType string) (examples []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if strings.Contains(block[1], `resource "`+resourceType+`"`) {
			examples = append(examples, block[1])
		}
	}
	return examples
}

// checkedOut is a Source in a git repository on this machine.
type checkedOut struct{ checkout.Repository }

func (c checkedOut) Page(ctx context.Context, resourceType, release string) string {
	return remote(func(ctx context.Context, path string) (string, error) {
		page, err := c.ReadFile(ctx, release, path)
		return string(page), err
	}).Page(ctx, resourceType, release)
}

// Tests takes the files that declare the type most often, among those named for its last word.
func (c checkedOut) Tests(ctx context.Context, resourceType, release string) []string {
	const most = 2
	paths, _ := c.Grep(ctx, release, resourceType, "*"+resourceType[strings.LastIndex(resourceType, "_")+1:]+"*_test.go")
	var files []string
	for _, path := range paths {
		if text, err := c.ReadFile(ctx, release, path); err == nil {
			files = append(files, string(text))
		}
	}
	mentions := func(text string) int { return strings.Count(text, `"`+resourceType+`"`) }
	slices.SortStableFunc(files, func(a, b string) int { return mentions(b) - mentions(a) })
	return files[:min(len(files), most)]
}

// Suspects gives the releases whose changelog names the resource and one of the symptom's attributes,
// then those whose changelog names the resource, then those that changed its code.
func (c checkedOut) Suspects(ctx context.Context, symptom scenario.Symptom, releases []string) [][]string {
	resourceType := symptom.ResourceType()
	if resourceType == "" {
		return nil
	}
	var attribute, resource []string
	newest := version.Newest(releases)
	changelogs, _ := c.Grep(ctx, newest, resourceType, "CHANGELOG*")
	for _, path := range changelogs {
		text, _ := c.ReadFile(ctx, newest, path)
		for _, line := range claim.Changelog(string(text), "", "") {
			words := strings.FieldsFunc(line.Text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if !slices.Contains(words, resourceType) {
				continue
			}
			if resource = append(resource, line.Version); slices.ContainsFunc(words, symptom.Names) {
				attribute = append(attribute, line.Version)
			}
		}
	}
	changed, _ := c.Changed(ctx, resourceType, releases)
	return [][]string{attribute, resource, changed}
}

// remote is the Source of a provider with no checkout. It has the newest documentation at most.
type remote func(ctx context.Context, path string) (string, error)

func (read remote) Page(ctx context.Context, resourceType, _ string) string {
	name := pageName.FindStringSubmatch(resourceType)
	if read == nil || name == nil {
		return ""
	}
	for _, path := range docPaths {
		if page, err := read(ctx, fmt.Sprintf(path, name[1])); err == nil {
			return thread.Clean(page)
		}
	}
	return ""
}

func (remote) Tests(context.Context, string, string) []string { return nil }

func (remote) Suspects(context.Context, scenario.Symptom, []string) [][]string { return nil }
