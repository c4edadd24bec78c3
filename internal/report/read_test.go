package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// example is a file in testdata: a report, and a line for each fact that matters in it.
type example struct{ name, report, want string }

func examples(t testing.TB) []example {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var all []example
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		all = append(all, example{filepath.Base(path), string(archive.Files[0].Data), string(archive.Files[1].Data)})
	}
	return all
}

func read(t testing.TB, report string) Report {
	parsed, err := thread.Parse([]byte(report))
	require.NoError(t, err)
	return Read(parsed, "")
}

func summary(f Report) map[string]string {
	var roles, edits, imports []string
	for _, s := range f.Snippets {
		roles = append(roles, string(s.Role))
	}
	for _, e := range f.Edits {
		edits = append(edits, fmt.Sprintf("%s %s %s > %s", e.Verb, e.Name, e.From, e.To))
	}
	for _, target := range f.Imports {
		imports = append(imports, target.Address+"="+target.ID)
	}
	s := map[string]string{
		"provider": f.Provider, "version": f.ReportedVersion, "engine": f.EngineVersion, "upgrade": string(f.Upgrade) + " " + f.UpgradeFrom,
		"good": strings.Join(f.GoodVersions, " "), "others": fmt.Sprint(f.OtherProviders), "resources": strings.Join(f.Resources, " "),
		"kind": string(f.Symptom.Kind), "address": f.Symptom.Address, "attributes": strings.Join(f.Symptom.Attributes, " "),
		"signature": strings.ReplaceAll(f.Symptom.Signature, "\n", " / "), "assertion": f.Symptom.Assertion,
		"roles": strings.Join(roles, " "), "edits": strings.Join(edits, "; "), "imports": strings.Join(imports, " "),
		"second_bugs": fmt.Sprint(len(f.SecondBugs)),
		"not_a_bug":   map[string]string{request: "feature request", question: "question", docs: "documentation", chore: "chore"}[f.NotABug],
	}
	if p := f.Pulumi; p != nil {
		s["pulumi"] = fmt.Sprintf("%s %s from=%s %s %s", p.Package, p.Version, p.UpgradeFrom, strings.Join(p.Resources, ","),
			strings.Join(p.Upstream, ","))
	}
	return s
}

func TestRead(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			got := summary(read(t, e.report))
			for line := range strings.Lines(e.want) {
				key, want, _ := strings.Cut(line, ":")
				require.Contains(t, got, key)
				assert.Equal(t, strings.TrimSpace(want), strings.TrimSpace(got[key]), key)
			}
		})
	}
}

func TestFactsDoNotDependOnHowAFileWasSaved(t *testing.T) {
	headings := func(change func(string) string) func(string) string {
		return func(text string) string {
			lines := strings.Split(text, "\n")
			for i, line := range lines {
				if strings.HasPrefix(line, "### ") && !strings.Contains(line, "Linked") {
					lines[i] = change(line)
				}
			}
			return strings.Join(lines, "\n")
		}
	}
	ways := map[string]func(string) string{
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"no-break spaces": func(s string) string { return strings.ReplaceAll(s, " ", "\u00a0") },
		"trailing spaces": func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") },
		"upper headings":  headings(strings.ToUpper),
		"lower headings":  headings(strings.ToLower),
		"bold headings":   headings(func(s string) string { return "**" + s[4:] + ":**" }),
		"UTF-16": func(s string) string {
			data := []byte{0xff, 0xfe}
			for _, unit := range utf16.Encode([]rune(s)) {
				data = append(data, byte(unit), byte(unit>>8))
			}
			return string(data)
		},
	}
	for _, e := range examples(t) {
		want := read(t, e.report)
		for name, save := range ways {
			assert.Equal(t, summary(want), summary(read(t, save(e.report))), "%s with %s", e.name, name)
		}
	}
}

func TestEachFactKnowsItsPlace(t *testing.T) {
	f := read(t, "# time_static panics\n### Provider Version\n0.9.1\n```\nresource \"time_static\" \"t\" {}\n```\n--- comment by a "+
		"---\nx\n\npanic: boom\n")
	assert.Equal(t, thread.Place{Post: 0, Line: 2}, f.Places["reported_version"])
	assert.Equal(t, thread.Place{Post: 0, Line: 4}, f.Snippets[0].Place)
	assert.Equal(t, thread.Place{Post: 1, Line: 3}, f.Places["symptom"])
}

func TestAHugeLogHidesNeitherEndOfAPost(t *testing.T) {
	log := strings.Repeat("some chatter that a provider printed\n", 3*maxPostLines)
	f := read(t, "# Trouble\n### Provider Version\n3.6.0\n### Debug Output\n```\n"+log+"panic: boom\n```\n### Terraform "+
		"Configuration\n```\nresource \"random_id\" \"x\" {}\n```\n")
	assert.Equal(t, "3.6.0", f.ReportedVersion)
	assert.Equal(t, "random_id.x", f.Symptom.Address)
	assert.Equal(t, "boom", f.Symptom.Signature)
}

func FuzzRead(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.report)
	}
	f.Fuzz(func(t *testing.T, report string) {
		parsed, err := thread.Parse([]byte(report))
		if err != nil {
			return
		}
		facts := Read(parsed, "")
		require.Equal(t, facts, Read(parsed, ""), "reading is not repeatable")
		for _, s := range facts.Snippets {
			require.Less(t, s.Place.Post, len(parsed.Posts))
		}
	})
}

// BenchmarkRead reads threads of growing size. Time per byte must not grow with it.
func BenchmarkRead(b *testing.B) {
	for _, shape := range []struct{ name, piece string }{
		{"log", "2024-01-01T00:00:00.000Z [DEBUG] provider: GET /things/1 answered 200\n"},
		{"prose", "After we changed `length` from 3 to 4 on v3.5.0 the plan always fails with an error.\n"},
		{"blocks", "resource \"random_id\" \"a\" {\n  byte_length = 1\n"},
		{"errors", "│ Error: it failed\n│\n"},
		{"plans", "  # random_id.a must be replaced\n-/+ resource \"random_id\" \"a\" {\n ~ a = [\n"},
		{"comments", "--- comment by a ---\nSame here on 3.5.0.\n"},
		{"one-line", "resource \"a_b\" \"c\" { d = 1 } v1.2.3 `x` <!-- Error: "},
	} {
		for _, size := range []int{1 << 20, 4 << 20, thread.MaxBytes - 64} {
			data := []byte("# Title\n" + strings.Repeat(shape.piece, size/len(shape.piece)))
			b.Run(fmt.Sprintf("%s/%dMiB", shape.name, (size+64)>>20), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					parsed, err := thread.Parse(data)
					require.NoError(b, err)
					Read(parsed, "")
				}
			})
		}
	}
}
