package markup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

// shown returns the text that a browser shows, and fails on an element that could load or run anything.
func shown(t *testing.T, markup string) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(markup))
	require.NoError(t, err)
	var text strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
		if node.Type != html.ElementNode {
			continue
		}
		require.Contains(t, strings.Fields("html head body p br wbr hr h3 em strong del code pre span "+
			"blockquote ul ol li table thead tbody tr th td a"), node.Data)
		for _, attr := range node.Attr {
			require.Contains(t, []string{"class", "tabindex", "start", "href", "rel"}, attr.Key)
			if attr.Key == "href" {
				require.Regexp(t, `(?i)^(https?|mailto):`, attr.Val)
			}
		}
	}
	return text.String()
}

func TestMarkupShowsAsText(t *testing.T) {
	const tags = `<script>alert(1)</script> <img src=x onerror=alert(2)>`
	for name, markup := range map[string]string{
		"block": Markdown(tags), "inline": Markdown("see " + tags), "fenced": Markdown("```\n" + tags + "\n```"),
		"config": File("main.tf", tags), "other file": File("a.txt", tags), "output": Output(tags), "diff": Diff("", tags), "text": Text(tags),
		"sentence": Inline("`" + tags + "`"), "names": Names(tags),
	} {
		require.Contains(t, shown(t, markup), tags, name)
	}
}

func TestALongNameBreaksBetweenItsWords(t *testing.T) {
	for text, want := range map[string]string{
		"random_password in 3.5.0":           "random_password in 3.5.0",
		"a azurerm_key_vault_secret.b & c":   "a azurerm_<wbr>key_<wbr>vault_<wbr>secret.<wbr>b &amp; c",
		"<azure.storage.StorageAccountV2>\"": "&lt;azure.<wbr>storage.<wbr>Storage<wbr>Account<wbr>V2&gt;&#34;",
	} {
		require.Equal(t, want, Names(text))
		require.Equal(t, text, shown(t, Names(text)))
	}
}

func TestMarkdown(t *testing.T) {
	require.Contains(t, Markdown("![plan](https://example.com/a.png)"), `rel="nofollow noreferrer">[image: plan]</a>`)
	require.Equal(t, "go", strings.TrimSpace(shown(t, Markdown("[go](javascript:alert(1))"))))
	require.NotContains(t, Markdown("<!-- keep this note -->\n\ntext"), "note")
	require.Contains(t, Markdown("```\nresource \"a\" \"b\" {}\n```"), `<span class="keyword">resource</span>`)
	require.Contains(t, Markdown("```hcl\nError: no\n```"), `<span class="error">Error: no</span>`)
}

func TestOutputColours(t *testing.T) {
	for text, want := range map[string]string{
		"│ Error: Bad value":                      `class="l flagged"><span class="dim">│</span><span class="error">`,
		"│ Warning: Old":                          `<span class="warning">`,
		"No changes. Your infrastructure":         `<span class="success">`,
		"  # a_b.c must be replaced":              `<span class="heading">`,
		"      # (3 unchanged attributes hidden)": `<span class="dim">`,
		"a_b.c: Refreshing state... [id=x]":       `<span class="dim">`,
		"      + size = 1":                        `<span class="add">      + </span>`,
		"      - size = 1":                        `<span class="remove">`,
		"  ~ size = 1 -> 2 # forces replacement":  `<span class="cause"># forces replacement</span>`,
	} {
		require.Contains(t, Output(text), want)
		require.Equal(t, text+"\n", shown(t, Output(text)))
	}
}

func TestDiff(t *testing.T) {
	require.Equal(t, "  a = 1\n- b = 2\n+ b = 3\n", shown(t, Diff("a = 1\nb = 2", "a = 1\nb = 3\n")))
	require.Equal(t, "No difference.\n", shown(t, Diff("a", "a\n")))
}

func TestLongOutputKeepsItsStartAndEnd(t *testing.T) {
	for _, filler := range []string{"working\n", strings.Repeat("x", 5000) + "\n"} {
		markup := Output("first\n" + strings.Repeat(filler, 3000) + "Error: last")
		require.Less(t, len(markup), 2*maxBytes)
		require.Regexp(t, `(?s)^first\n.*… \d+ lines left out ….*Error: last\n$`, shown(t, markup))
	}
}

func FuzzMarkup(f *testing.F) {
	for _, seed := range []string{
		"a = \"${b}\" # c\n<<E\nx\nE\n", "[a](b) ![c](http://d) <b x=y>", "| a |\n|-|\n| b |", "\ufeffa {", "@@\n+",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, markup := range []string{Markdown(text), File("main.tf", text), Output(text), Diff("a", text)} {
			shown(t, markup)
		}
		var kept strings.Builder
		for _, l := range hclLines(text) {
			for _, s := range l.spans {
				kept.WriteString(s.text)
			}
		}
		if len(text) < headLines {
			require.Equal(t, strings.ReplaceAll(text, "\n", ""), kept.String())
		}
	})
}
