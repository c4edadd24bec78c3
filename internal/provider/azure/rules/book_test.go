package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

const sample = `rule "mine" {
  source   = "Seen on a real account"
  on       = "Contoso.Widgets/widgets/*"
  defaults = { "properties.url" = "https://${name}.${group}.invalid" }
}
`

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func TestOperatorAddsAndReplacesRules(t *testing.T) {
	builtin, err := rules.Builtin()
	require.NoError(t, err)
	replacing := strings.Replace(sample, "mine", builtin[0].Name, 1)
	book, err := rules.Load(folderWith(t, map[string]string{"a.hcl": sample, "b.HCL": replacing, "notes.txt": "{", "._a.hcl": "\x00"}))
	require.NoError(t, err)
	require.Len(t, book, len(builtin)+1)
	require.Equal(t, "Seen on a real account", book.Named(builtin[0].Name).Source)

	rule := book.Named("mine")
	require.Contains(t, book.On("", "contoso.widgets/Widgets/w"), rule)
	require.NotContains(t, book.On("", "contoso.widgets/widgets/w/parts/p"), rule)
	value, err := rule.Value(rulebook.Defaults, rulebook.Scope{ID: "/subscriptions/s/resourceGroups/g/providers/Contoso.Widgets/widgets/w"})
	require.NoError(t, err)
	require.Equal(t, map[string]any{"properties.url": "https://w.g.invalid"}, value)
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean, err := rules.Language.Parse("a.hcl", []byte(sample))
	require.NoError(t, err)
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for _, saved := range []string{windows, "\ufeff" + sample, wide, strings.TrimSpace(sample)} {
		book, err := rules.Language.Parse("a.hcl", []byte(saved))
		require.NoError(t, err)
		require.Equal(t, clean[0].Rule, book[0].Rule)
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for want, text := range map[string]string{
		"needs a source":          strings.Replace(sample, `"Seen on a real account"`, `""`, 1),
		"needs on":                strings.Replace(sample, `"Contoso.Widgets/widgets/*"`, "[]", 1),
		"syntax error in pattern": strings.Replace(sample, "widgets/*", "[", 1),
		`"default" has no`:        strings.Replace(sample, "defaults", "default", 1),
		`no variable "namex"`:     strings.Replace(sample, "${name}", "${namex}", 1),
		`no function "file"`:      strings.Replace(sample, "${name}", `${file("x")}`, 1),
		`the method is "FETCH"`:   strings.Replace(sample, "{\n", "{\nmethod = \"fetch\"\n", 1),
		"does nothing":            "rule \"a\" {\nsource = \"s\"\non = \"x\"\n}",
		"outside a rule block":    "on = 1",
		`want rule "NAME"`:        "resource {}",
		"already a rule named":    sample + sample,
		"Unclosed":                `rule "a" {` + "\n",
	} {
		_, err := rules.Load(folderWith(t, map[string]string{"bad.hcl": text}))
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "bad.hcl")
	}
	_, err := rules.Load(filepath.Join(t.TempDir(), "absent"))
	require.ErrorContains(t, err, "absent")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, source []byte) {
		book, _ := rules.Language.Parse("fuzz.hcl", source)
		for _, rule := range book {
			require.NotEmpty(t, rule.Source)
			book.On(rule.Method, "a/b/c")
		}
	})
}
