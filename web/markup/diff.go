package markup

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff shows the lines that differ between two texts, with those around them.
func Diff(before, after string) string {
	ended := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(strings.TrimRight(text, "\n") + "\n")
	}
	// The first four lines name the files and the first hunk.
	unified := strings.SplitN(string(diff.Diff("a", ended(before), "b", ended(after))), "\n", 5)
	if len(unified) < 5 {
		return block("", []line{{"gap", []span{{"", "No difference."}}}})
	}
	return block("", clip(unified[4], diffLine))
}

func diffLine(text string) line {
	if text == "" || text[0] == '@' {
		return line{"gap", []span{{"", "…"}}}
	}
	code := hclLines(text[1:])[0].spans
	switch text[0] {
	case '+':
		return line{"added", append([]span{{"add", "+ "}}, code...)}
	case '-':
		return line{"removed", append([]span{{"remove", "- "}}, code...)}
	}
	return line{"", append([]span{{"", "  "}}, code...)}
}
