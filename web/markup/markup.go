// Package markup turns a stranger's text into HTML: configs, diffs, the engine's
// output and Markdown. Whatever the text holds, it shows as text.
package markup

import (
	"fmt"
	"html"
	"strings"
)

// A page shows the start and the end of a long text: errors stand last.
const (
	headLines = 300
	tailLines = 700
	maxLine   = 2000
	maxBytes  = 128 << 10
)

// span is a piece of a line with the CSS class that colours it.
type span struct{ class, text string }

type line struct {
	class string
	spans []span
}

// block writes lines as a <pre> that the keyboard can scroll.
func block(class string, lines []line) string {
	var b strings.Builder
	b.WriteString(`<pre class="` + strings.TrimSpace("code "+class) + `" tabindex="0"><code>`)
	for _, l := range lines {
		b.WriteString(`<span class="` + strings.TrimSpace("l "+l.class) + `">`)
		for _, s := range l.spans {
			if s.class == "" {
				b.WriteString(html.EscapeString(s.text))
			} else {
				b.WriteString(`<span class="` + s.class + `">` + html.EscapeString(s.text) + `</span>`)
			}
		}
		b.WriteString("\n</span>")
	}
	b.WriteString(`</code></pre>`)
	return b.String()
}

// clip splits text into lines, and colours those that a page has room for.
func clip(text string, colour func(string) line) []line {
	all := strings.Split(strings.Trim(text, "\n"), "\n")
	room := maxBytes
	fits := func(text string) bool {
		room -= min(len(text), maxLine) + 1
		return room >= 0
	}
	head, tail := 0, len(all)
	for head < min(headLines, tail) && room > maxBytes/2 && fits(all[head]) {
		head++
	}
	for tail > max(head, len(all)-tailLines) && fits(all[tail-1]) {
		tail--
	}
	var lines []line
	for i, text := range all {
		switch {
		case i < head || i >= tail:
			if len(text) > maxLine {
				text = text[:maxLine] + "…"
			}
			lines = append(lines, colour(strings.ToValidUTF8(text, "")))
		case i == head:
			lines = append(lines, line{"gap", []span{{"", fmt.Sprintf("… %d lines left out …", tail-head)}}})
		}
	}
	return lines
}

func plain(text string) line { return line{spans: []span{{"", text}}} }

// Text shows text as it is, with long lines wrapped.
func Text(text string) string { return block("wrapped", clip(text, plain)) }
