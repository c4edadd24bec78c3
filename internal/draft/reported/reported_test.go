package reported

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

var builds = []string{"2.2.0", "2.3.0", "3.1.0", "3.4.1", "3.5.0"}

// examples returns the parts of each file in testdata. "want" has a line for each
// candidate, where "?" marks a guess and a last line "..." allows more.
func examples(t testing.TB) map[string]map[string]string {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	all := map[string]map[string]string{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		parts := map[string]string{}
		for _, file := range archive.Files {
			parts[file.Name] = string(file.Data)
		}
		all[filepath.Base(path)] = parts
	}
	return all
}

func read(t testing.TB, text string) report.Report {
	parsed, err := thread.Parse([]byte(text))
	require.NoError(t, err)
	return report.Read(parsed, "")
}

func describe(c draft.Sketch) string {
	var steps []string
	for i, s := range c.Scenario.Steps {
		text := string(s.Action)
		if s.ProviderVersion != "" {
			text += "@" + string(s.ProviderVersion)
		}
		if s.NoRefresh {
			text += " without refresh"
		}
		for _, target := range s.Imports {
			text += " " + target.Address + "=" + target.ID
		}
		if was, is := c.Scenario.Steps[max(0, i-1)].Files[scenario.MainFile], s.Files[scenario.MainFile]; was != is {
			text += fmt.Sprintf(" -%s +%s", linesOnlyIn(was, is), linesOnlyIn(is, was))
		}
		steps = append(steps, text)
	}
	return string(c.Scenario.Symptom.Kind) + map[bool]string{true: "?"}[len(c.Caveats.Against(scenario.ProofOfFix)) > 0] + ": " +
		strings.Join(steps, ", ") + "\n"
}

func linesOnlyIn(a, b string) []string {
	split := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	return slices.DeleteFunc(split(a), func(line string) bool { return line == "" || slices.Contains(split(b), line) })
}

func listing(s scenario.Step) string {
	names := slices.Collect(maps.Keys(s.Files))
	for _, folder := range s.Folders {
		names = append(names, folder+"/")
	}
	for name, target := range s.Links {
		names = append(names, name+"->"+target)
	}
	slices.Sort(names)
	return strings.Join(names, " ") + "\n"
}

func TestCandidates(t *testing.T) {
	for name, parts := range examples(t) {
		t.Run(name, func(t *testing.T) {
			f := read(t, parts["report"])
			candidates := Candidates(f, builds)
			want, open := strings.CutSuffix(parts["want"], "...\n")
			var got strings.Builder
			for i, c := range candidates {
				if !open || i < strings.Count(want, "\n") {
					got.WriteString(describe(c))
				}
			}
			require.Equal(t, want, got.String())
			if config, ok := parts["main.tf"]; ok {
				assert.Equal(t, config, candidates[0].Scenario.Steps[0].Files[scenario.MainFile])
			}
			if tree, ok := parts["tree"]; ok {
				assert.Equal(t, tree, listing(candidates[0].Scenario.Steps[0]))
			}
			if missing, ok := parts["missing"]; ok {
				assert.Equal(t, missing, Missing(f)+"\n")
			}
		})
	}
}

func TestValuesComeFromPlansProseAndComments(t *testing.T) {
	f := read(t, "# It fails\nWe pass `size = 3`.\n```\nresource \"acme_box\" \"b\" {\n  name = var.name\n  size = var.size\n  tier = "+
		"var.tier # \"gold\"\n}\n```\n"+
		"```\n  # acme_box.other will be created\n  + resource \"acme_box\" \"other\" {\n      + name = \"n\"\n    }\n```\n")
	assert.Equal(t, map[string]map[string]string{"acme_box.b": {"name": `"n"`, "size": "3", "tier": `"gold"`}}, Candidates(f, nil)[0].Values)
}

func FuzzCandidates(f *testing.F) {
	for _, parts := range examples(f) {
		f.Add(parts["report"])
	}
	f.Fuzz(checkDrafts)
}

// checkDrafts holds that whatever is drafted is a valid scenario whose files parse.
func checkDrafts(t *testing.T, text string) {
	parsed, err := thread.Parse([]byte(text))
	if err != nil {
		return
	}
	read := report.Read(parsed, "")
	candidates := Candidates(read, builds)
	if len(candidates) == 0 && read.NotABug == "" {
		require.NotEmpty(t, Missing(read), "nothing to run, and nothing to ask for: %s", text)
	}
	for _, c := range candidates {
		require.NoError(t, c.Scenario.Validate())
		for _, s := range c.Scenario.Steps {
			require.True(t, parses(s.Files[scenario.MainFile]), s.Files[scenario.MainFile])
		}
		for _, a := range c.Assumptions {
			require.NotEmpty(t, a.Text)
		}
	}
}
