package publish

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

var code = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)

// FuzzAReportsTextStaysText renders a comment, and looks at what is outside its code.
func FuzzAReportsTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"@someone @org/team #12 o/r#3 GH-4", "```\n@someone\n```", "````\n\n@someone", "`a` @someone `b", "``@a` @someone", "\\`@someone`",
		"[a](https://example.com) ![b](c) www.example.com <img src=x> &#64;someone a@example.com",
		"a\n\n# b\r@someone", "<!-- ", "\r```\r@someone",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = thread.Clean(text)
		step := scenario.Step{
			Action: scenario.Import, Imports: []scenario.ImportTarget{{Address: "a.b", ID: text}},
			Files: map[string]string{"main.tf": text, "f" + text: text},
		}
		sc := scenario.Scenario{Steps: []scenario.Step{step}, Symptom: scenario.Symptom{Assertion: text}}
		var html bytes.Buffer
		comment := "Reason: " + plain(text) + "\n\n" + config(store.Revision{Candidate: scenario.Candidate{Scenario: sc}}) + "\n\nThe end"
		require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(comment), &html))
		prose := code.ReplaceAllString(html.String(), "")
		assert.NotRegexp(t, `@\w|#\d|(?i:gh)-\d|<a |<img|raw HTML`, prose)
		assert.True(t, strings.HasSuffix(prose, "<p>The end</p>\n"), prose)
	})
}

func TestALongConfigIsLeftToTheDesk(t *testing.T) {
	step := scenario.Step{Action: scenario.Apply, Files: map[string]string{"main.tf": strings.Repeat("# a line\n", 10_000)}}
	assert.Equal(t, "### Configuration\n\nIt is too long for a comment: the desk has it.", config(store.Revision{
		Candidate: scenario.Candidate{Scenario: scenario.Scenario{Steps: []scenario.Step{step}}},
	}))
}
