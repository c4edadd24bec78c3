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
