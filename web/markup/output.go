package markup

import (
	"regexp"
	"strings"
)

// Output shows what an engine printed, in the colours that it has in a terminal.
func Output(text string) string { return block("wrapped", clip(text, outputLine)) }

// wholeLines are coloured from end to end. The first that matches wins.
var wholeLines = []struct {
	pattern     *regexp.Regexp
	class, mark string
}{
	{regexp.MustCompile(`^\s*(Error: |panic: |fatal error: )`), "error", "flagged"},
	{regexp.MustCompile(`^\s*Warning: `), "warning", ""},
	{regexp.MustCompile(`^(No changes\.|(Apply|Destroy) complete!|Import successful!)`), "success", ""},
	{regexp.MustCompile(`^\s*# \(`), "dim", ""},
	{regexp.MustCompile(`^\s*# \S+.* (will be|must be|has been|has changed)|^Plan: |^(Changes to )?Outputs:`), "heading", ""},
	{regexp.MustCompile(`: (Refreshing state|Reading|Read complete|Still \w+)\b|^─+$`), "dim", ""},
}

var (
	gutter = regexp.MustCompile(`^\s*[│╷╵]`)
	action = regexp.MustCompile(`^\s*(-/\+|\+/-|[-+~]|<=) `)
	inline = regexp.MustCompile(`# forces replacement|\((known after apply|sensitive value)\)| -> `)

	actionClasses = map[string]string{"+": "add", "-": "remove", "~": "change", "-/+": "cause", "+/-": "cause", "<=": "name"}
)

func outputLine(text string) line {
	var l line
	if bar := gutter.FindString(text); bar != "" {
		l.spans, text = append(l.spans, span{"dim", bar}), text[len(bar):]
	}
	for _, whole := range wholeLines {
		if whole.pattern.MatchString(text) {
			return line{whole.mark, append(l.spans, span{whole.class, text})}
		}
	}
	if sign := action.FindString(text); sign != "" {
		l.spans, text = append(l.spans, span{actionClasses[strings.TrimSpace(sign)], sign}), text[len(sign):]
	}
	at := 0
	for _, found := range inline.FindAllStringIndex(text, -1) {
		piece := span{"dim", text[found[0]:found[1]]}
		switch piece.text[0] {
		case '#':
			piece.class, l.class = "cause", "flagged"
		case ' ':
			piece.class = "change"
		}
		l.spans, at = append(l.spans, span{"", text[at:found[0]]}, piece), found[1]
	}
	l.spans = append(l.spans, span{"", text[at:]})
	return l
}
