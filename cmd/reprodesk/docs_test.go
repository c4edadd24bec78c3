package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var checkout = os.DirFS("../..")

func checkoutFile(t *testing.T, name string) string {
	text, err := fs.ReadFile(checkout, name)
	require.NoError(t, err)
	return string(text)
}

// manual returns the text of the README and of each page, by its path.
func manual(t *testing.T) map[string]string {
	names, err := fs.Glob(checkout, "docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	pages := map[string]string{}
	for _, name := range append(names, "README.md") {
		pages[name] = checkoutFile(t, name)
	}
	return pages
}

// mentions returns the first group of each match.
func mentions(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// goSource returns the wanted Go files as one text.
func goSource(t *testing.T, wanted func(name string) bool) string {
	var all strings.Builder
	require.NoError(t, fs.WalkDir(checkout, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || !wanted(name) {
			return err
		}
		text, err := fs.ReadFile(checkout, name)
		all.Write(text)
		return err
	}))
	return all.String()
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func TestTheManualHasNoDeadLink(t *testing.T) {
	pages, punctuation := manual(t), regexp.MustCompile(`[^\w -]`)
	for name, text := range pages {
		if name != "README.md" {
			assert.True(t, strings.Contains(pages["README.md"], "("+name), "the README does not lead to %s", name)
		}
		for _, link := range mentions(`\]\(([^):\s]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			_, err := fs.Stat(checkout, target)
			assert.NoError(t, err, "%s links to %s", name, link)
			anchors := []string{""}
			for _, heading := range mentions(`(?m)^#+ (.+)`, pages[target]) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
			}
			assert.Contains(t, anchors, anchor, "%s links to %s", name, link)
		}
	}
}

func TestTheManualNamesOnlyFilesAndTestsThatExist(t *testing.T) {
	tests := goSource(t, isTest)
	for name, text := range manual(t) {
		for _, file := range mentions("[` ](?:\\./)?((?:cmd|internal|web|static|migrations|\\.ci)/[\\w*/-]+(?:\\.\\w+)?)", text) {
			found, _ := fs.Glob(checkout, path.Clean(file))
			assert.NotEmpty(t, found, "%s names %s", name, file)
		}
		for _, test := range mentions("`(Test[A-Z]\\w+)`", text) {
			assert.True(t, strings.Contains(tests, "func "+test+"("), "%s names %s", name, test)
		}
	}
}

func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	// These are flags of other programs.
	flags := map[string]bool{"scale": true, "security-opt": true, "version": true}
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { flags[f.Name] = true })
	})
	pages := manual(t)
	for name, text := range pages {
		for _, flag := range mentions("`--([a-z][\\w-]*)", text) {
			assert.True(t, flags[flag], "%s names --%s", name, flag)
		}
		for _, call := range mentions("(?m)(?:^|\\$ |`|\\./| server | worker )reprodesk ([a-z][^|<>#`\\n]*)", text) {
			root := newRootCommand()
			root.InitDefaultHelpCmd()
			root.InitDefaultCompletionCmd()
			found, args, err := root.Find(append(strings.Fields(call), "1")) // prose may end on a flag with no value
			if assert.NoError(t, err, "%s: %s", name, call) {
				assert.NoError(t, found.ParseFlags(args), "%s: %s", name, call)
			}
		}
	}
	for _, cmd := range newRootCommand().Commands() {
		assert.Regexp(t, "`"+cmd.Name()+"[ `]", pages["docs/cli.md"][:strings.Index(pages["docs/cli.md"], "\n## ")])
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	page := manual(t)["docs/deployment.md"]
	names := mentions(`Getenv\("(REPRODESK_\w+)"\)`, goSource(t, func(name string) bool { return !isTest(name) }))
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		if cmd.Name() == "serve" || cmd.Name() == "worker" || !cmd.HasParent() {
			cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { names = append(names, variableOf(f.Name)) })
		}
	})
	for _, name := range names {
		assert.True(t, strings.Contains(page, "`"+name+"`"), "docs/deployment.md lacks %s", name)
	}
}
