package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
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

// source is the Source in a provider's git repository.
type source struct {
	*Sandbox
	provider string
}

// at returns the repository with these releases in it. A report can name any provider, so only that of a known one is downloaded.
func (s source) at(ctx context.Context, releases ...string) (checkout.Repository, bool) {
	if provider.Of(s.provider).Evidence == record.Offline {
		releases = nil
	}
	return s.Runner.Source(ctx, s.provider, releases...)
}

// Page reads the newest documentation through Options.Files where there is no repository.
func (s source) Page(ctx context.Context, resourceType, release string) string {
	read := s.Options.Files
	if repository, found := s.at(ctx, release); found {
		read = func(ctx context.Context, path string) (string, error) {
			page, err := repository.ReadFile(ctx, release, path)
			return string(page), err
		}
	}
	name := pageName.FindStringSubmatch(resourceType)
	for i := 0; i < len(docPaths) && read != nil && name != nil; i++ {
		if page, err := read(ctx, fmt.Sprintf(docPaths[i], name[1])); !errors.Is(err, fs.ErrNotExist) {
			return thread.Clean(page)
		}
	}
	return ""
}

func (s source) File(ctx context.Context, path, release string) string {
	repository, found := s.at(ctx, release)
	if !found {
		return ""
	}
	text, _ := repository.ReadFile(ctx, release, path)
	return string(text)
}

// namedFor returns the pathspec of the files whose names have a resource type's last word.
func namedFor(resourceType, ending string) string {
	return "*" + resourceType[strings.LastIndex(resourceType, "_")+1:] + "*" + ending
}

func (s source) Changes(ctx context.Context, resourceType, from, to string) (own, helpers []string) {
	repository, found := s.at(ctx, from, to)
	if !found {
		return nil, nil
	}
	paths, _ := repository.Grep(ctx, to, resourceType, namedFor(resourceType, ".go"), ":!*_test.go", ":!*data_source*", ":!*registration.go")
	if len(paths) == 0 {
		return nil, nil
	}
	own, _ = repository.Hunks(ctx, from, to, paths...)
	helpers, _ = repository.Hunks(ctx, from, to, path.Dir(paths[0])+"/*.go", ":!*_test.go", ":!*data_source*", ":!*resource*.go")
	return own, helpers
}

// Tests takes the files that declare the type most often, among those named for its last word.
func (s source) Tests(ctx context.Context, resourceType, release string) []string {
	const most = 2
	c, found := s.at(ctx, release)
	if !found {
		return nil
	}
	paths, _ := c.Grep(ctx, release, resourceType, namedFor(resourceType, "_test.go"))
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
func (s source) Suspects(ctx context.Context, symptom scenario.Symptom, releases []string) [][]string {
	resourceType, newest := symptom.ResourceType(), version.Newest(releases)
	c, found := s.at(ctx, newest)
	if resourceType == "" || !found {
		return nil
	}
	var attribute, resource []string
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
