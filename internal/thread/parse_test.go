package thread

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const markdown = "# Café is replaced\n\n### Actual Behavior\n\nIt goes.\n\n--- comment by maintainer ---\n\nThanks.\n"

var forms = map[string]struct {
	text string
	want Thread
}{
	"Markdown": {markdown, Thread{Title: "Café is replaced",
		Posts: []Post{{Text: "### Actual Behavior\n\nIt goes."}, {Author: "maintainer", Text: "Thanks."}}}},
	"no title": {"```\nx\n```\n", Thread{Title: "Untitled report", Posts: []Post{{Text: "```\nx\n```"}}}},
	"page with its furniture": {
		"search\n\nacme / terraform-provider-acme\n\n12 stars\n\nBox is replaced #7\n\nClosed reporter closed 1 year ago\n\nreporter " +
			"commented 2 years ago\n\nIt goes.\n\nAll reactions\n\n" +
			"bot[bot] commented on Mar 3, 2024\n\nLocked.\n\nSign up for free to join this conversation on GitHub.\nFooter\n",
		Thread{Repository: "acme/terraform-provider-acme", Number: 7, Title: "Box is replaced", Closed: true, Plain: true,
			Posts: []Post{{Author: "reporter", Text: "It goes."}, {Author: "bot[bot]", Text: "Locked."}}},
	},
	"page with names in brackets, and an INI file": {
		"Box is replaced\n\n[reporter]\n\nMy profile:\n\n[default]\nregion = x\n\n[maintainer]\n\nThanks.",
		Thread{Title: "Box is replaced", Plain: true, Posts: []Post{{Author: "reporter", Text: "My profile:\n\n[default]\nregion = x"},
			{Author: "maintainer", Text: "Thanks."}}},
	},
	"page with the reporter's name on a line of its own": {
		"Skip to content\nBox is replaced #7\nOpen\nDescription\nreporter\nopened on Aug 3, 2023 · edited by reporter\nIt goes.\nmaintainer " +
			"commented on Apr 16, 2024\nFixed.",
		Thread{Number: 7, Title: "Box is replaced", Plain: true,
			Posts: []Post{{Author: "reporter", Text: "It goes."}, {Author: "maintainer", Text: "Fixed."}}},
	},
	"page that does not say who wrote its body": {
		"Box is replaced #7\nresource \"a_b\" \"c\" {\n}\nmaintainer commented on Apr 16, 2024\nFixed.",
		Thread{Number: 7, Title: "Box is replaced", Plain: true,
			Posts: []Post{{Text: "resource \"a_b\" \"c\" {\n}"}, {Author: "maintainer", Text: "Fixed."}}},
	},
	"page with its comments first": {
		"Box is replaced\n#7\nComments\nreporter\nadded\nbug\n|\nSame here. |\n|\nFixed.\nWhat happened?\nIt goes.",
		Thread{Number: 7, Title: "Box is replaced", Plain: true,
			Posts: []Post{{Author: "reporter", Text: "What happened?\nIt goes."}, {Text: "Same here. |"}, {Text: "Fixed."}}},
	},
	"REST, then its comments": {
		`{"title":"Box","number":7,"state":"closed","html_url":"https://github.com/acme/box/issues/7","body":"a\r\nb",` +
			`"user":{"login":"reporter"},"comments":1,"labels":[{"name":"bug"}]}` +
			`[{"body":"c","user":{"login":"maintainer"},"author_association":"MEMBER","created_at":"2024-01-02T03:04:05Z"}]`,
		Thread{Repository: "acme/box", Number: 7, URL: "https://github.com/acme/box/issues/7", Title: "Box", Closed: true,
			Labels: []string{"bug"}, Posts: []Post{
				{Author: "reporter", URL: "https://github.com/acme/box/issues/7", Text: "a\nb"},
				{Author: "maintainer", Association: "MEMBER", CreatedAt: time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC), Text: "c"},
			}},
	},
	"JSON in a fence, under a comment": {"// saved today\n```json\n{\"title\": \"Box\", \"body\": \"a\"}\n```\n",
		Thread{Title: "Box", Posts: []Post{{Text: "a"}}}},
	"gh issue view": {
		`{"title":"Box","body":null,"author":null,"comments":[{"body":"c","author":{"login":"maintainer"},"authorAssociation":"OWNER"}]}`,
		Thread{Title: "Box", Posts: []Post{{}, {Author: "maintainer", Association: "OWNER", Text: "c"}}},
	},
}

func TestParse(t *testing.T) {
	for name, form := range forms {
		got, err := Parse([]byte(form.text))
		require.NoError(t, err, name)
		assert.Equal(t, form.want, got, name)
	}
}

func TestEncodingsGiveTheSameThread(t *testing.T) {
	for name, enc := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for formName, form := range forms {
			data, err := enc.NewEncoder().Bytes([]byte(strings.NewReplacer("\n", "\r\n", " is ", "\u00a0is ").Replace(form.text)))
			require.NoError(t, err)
			got, err := Parse(data)
			require.NoError(t, err, "%s in %s", formName, name)
			assert.Equal(t, form.want, got, "%s in %s", formName, name)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		" \r\n":                         "empty",
		"%PDF-1.7\n\xe2\xe3":            "save it as UTF-8",
		"a\x00b\x00":                    "byte order mark",
		"caf\xe9":                       "save it as UTF-8",
		"<!DOCTYPE html><p>":            "HTML page",
		`{"title": "a", "body": "b`:     "cut short",
		"{\"title\": \"a\",\n oops}":    "line 2",
		`{"message": "Not Found"}`:      "error from GitHub",
		`{"name": "a package"}`:         `no "title"`,
		`{"title": 3}`:                  `"title" is a number`,
		`[{"title":"a"},{"title":"b"}]`: "2 issues",
	} {
		_, err := Parse([]byte(text))
		assert.ErrorContains(t, err, cause, text)
	}
}

// endless counts what is read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += copy(p, bytes.Repeat([]byte("a"), len(p)))
	return len(p), nil
}

func TestReadStopsAtTheLimit(t *testing.T) {
	source := &endless{}
	_, err := Read(source)
	require.ErrorIs(t, err, ErrTooLarge)
	assert.Equal(t, MaxBytes+1, source.read)
}

func TestAttach(t *testing.T) {
	thread := Thread{Posts: []Post{{Text: "a"}, {Text: "see link"}, {Text: "link again"}}}
	thread.Attach("link", "content")
	assert.Equal(t, []Post{{Text: "a"}, {Text: "see link\n\ncontent"}, {Text: "link again"}}, thread.Posts)
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add([]byte(form.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		thread, err := Parse(data)
		if err != nil {
			return
		}
		require.NotEmpty(t, thread.Posts)
		for _, post := range append(thread.Posts, Post{Text: thread.Title}) {
			require.True(t, utf8.ValidString(post.Text+post.Author))
			require.False(t, strings.ContainsAny(post.Text, "\x00\r"))
		}
	})
}

func TestSpacesAtTheEndOfAPagesLinesChangeNothing(t *testing.T) {
	for name, form := range forms {
		if form.want.Plain {
			got, err := Parse([]byte(strings.ReplaceAll(form.text, "\n", "  \n")))
			require.NoError(t, err, name)
			assert.Equal(t, form.want, got, name)
		}
	}
}

func TestDatesAsScriptsWriteThem(t *testing.T) {
	for _, date := range []string{"2024-01-02 03:04:05Z", "2024-01-02T05:04:05+0200"} {
		got, err := Parse([]byte(`{"title":"Box","created_at":"` + date + `"}`))
		require.NoError(t, err)
		assert.Equal(t, time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC), got.Posts[0].CreatedAt.UTC(), date)
	}
}
