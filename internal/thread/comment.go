package thread

import (
	"regexp"
	"strings"
)

var backticks = regexp.MustCompile("`{3,}")

// Fenced sets a stranger's text in a Markdown fence that it cannot close.
func Fenced(text, language string) string {
	fence := "```"
	for _, inner := range backticks.FindAllString(text, -1) {
		fence = max(fence, inner+"`")
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// OurMark opens each comment that Reprodesk writes on GitHub.
const OurMark = "<!-- reprodesk "

// IsOurs reports whether a comment is Reprodesk's. Such a comment is no part of
// the thread: its config and versions would come back as facts and claims.
func IsOurs(comment string) bool { return strings.HasPrefix(comment, OurMark) }
