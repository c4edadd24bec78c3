package markup

import (
	"html"
	"regexp"
)

var codeSpan = regexp.MustCompile("`([^`\n]+)`")

// Inline shows a sentence, with what stands between backticks as code.
func Inline(text string) string {
	return codeSpan.ReplaceAllString(Names(text), "<code>$1</code>")
}

var (
	// longName is too long for a narrow column, where a browser would cut it anywhere.
	longName = regexp.MustCompile(`[\w./:{}]{22,}`)
	joint    = regexp.MustCompile(`([._/:])([A-Za-z{])|([a-z])([A-Z])`)
)

// Names shows text in which a long name may break between its words, as after
// each underscore of a resource type. What is copied from the page is unchanged.
func Names(text string) string {
	return longName.ReplaceAllStringFunc(html.EscapeString(text), func(name string) string {
		return joint.ReplaceAllString(name, "$1$3<wbr>$2$4")
	})
}
