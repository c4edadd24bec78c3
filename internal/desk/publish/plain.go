package publish

import (
	"strings"
)

// A backslash does not stop a mention, a reference or a bare link, which GitHub
// finds after rendering. An invisible word joiner does.
var inert = strings.NewReplacer(
	"@", "@\u2060", "#", "\\#\u2060", "://", ":\u2060//", "www.", "www\u2060.", "GH-", "GH\u2060-", "gh-", "gh\u2060-", "Gh-", "Gh\u2060-", "gH-", "gH\u2060-",
	"\\", "\\\\", "`", "\\`", "*", "\\*", "_", "\\_", "[", "\\[", "]", "\\]", "|", "\\|", "~", "\\~", "$", "\\$", "<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// plain makes one line of text that mentions nobody and links nothing. It keeps `code`.
func plain(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxProse {
		text = strings.ToValidUTF8(text[:maxProse], "") + "…"
	}
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return inert.Replace(text)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = inert.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
