package report

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

var (
	// stamp is the time that CI systems and wrappers put before each line of output.
	stamp = regexp.MustCompile(`^(?:\[?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.]*Z\]?|` +
		`\[?\d\d:\d\d:\d\d[\d.]*\]?(?: STD(?:OUT|ERR) +(?:\[[^\]]*\] )?\S+:| )?)(?: |$)`)
	// boxOpening matches the start of the box around an engine's error, after a prefix that another program added.
	boxOpening = regexp.MustCompile(`^[^│╷"]*[^│╷"\s>\x60]\s*(?:╷$|│ (?:Error|Warning): )`)
	// lineNumber is what cat -n, a pager or an editor puts before a line.
	lineNumber = regexp.MustCompile(`^ *(\d{1,5})(?:\t| +[│|] ?| |$)`)
)

// garbledBox restores the engine's box where a console on Windows read its UTF-8 in another code page.
var garbledBox = func() *strings.Replacer {
	var pairs []string
	for _, page := range []*charmap.Charmap{charmap.Windows1252, charmap.CodePage437, charmap.CodePage850} {
		for _, edge := range strings.Fields("│ ╷ ╵ ├ ─") {
			garbled, _ := page.NewDecoder().String(edge) // every byte is some character
			pairs = append(pairs, garbled, edge)
		}
	}
	return strings.NewReplacer(pairs...)
}()

// margin removes what other programs print to the left of pasted lines.
type margin struct {
	// inBox is set within a box that has a prefix.
	inBox bool
	// next is the number that the next line of a numbered listing has, or 0 outside one.
	next int
}

func (m *margin) strip(text string) string {
	text = garbledBox.Replace(text)
	head := text[:min(len(text), 200)]
	if strings.Contains(head, ":") {
		text = text[len(stamp.FindString(head)):]
	}
	edge := strings.IndexAny(text[:min(len(text), 200)], "│╷╵")
	if m.inBox = edge >= 0 && (m.inBox || boxOpening.MatchString(head)); m.inBox {
		m.inBox = !strings.HasPrefix(text[edge:], "╵")
		return text[edge:]
	}
	return m.unnumber(text)
}

// unnumber removes line numbers from a listing. It starts at a numbered line that opens a block, and goes on while they count up.
func (m *margin) unnumber(text string) string {
	want := m.next
	m.next = 0
	found := lineNumber.FindStringSubmatch(text[:min(len(text), 20)])
	if found == nil {
		return text
	}
	number, _ := strconv.Atoi(found[1]) // at most five digits
	rest := text[len(found[0]):]
	if (want == 0 || number != want) && !blockStart.MatchString(rest) {
		return text
	}
	m.next = number + 1
	return rest
}
