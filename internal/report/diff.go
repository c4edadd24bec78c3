package report

import (
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

var (
	diffLine  = regexp.MustCompile(`^\s*(?:([-+~!])\s*)?([A-Za-z_][\w-]*)(?: "[^"]*")? *(=|\{)\s*(.*)$`)
	diffMark  = regexp.MustCompile(`^\s*(?:([-+~!]) +)?(.*)$`)
	diffNote  = regexp.MustCompile(`\s*# (forces replacement|whitespace changes).*$`)
	entryKey  = regexp.MustCompile(`^("[^"]*"|[\w:.-]+) *= *`)
	arrow     = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|[^"]*?) -> (.*)$`)
	heredocAt = regexp.MustCompile(`<<-?([A-Za-z_]\w*)\s*$`)
)

// diffParser reads the inside of a resource in a plan.
type diffParser struct {
	lines []line
	next  int
}

func (p *diffParser) body(depth int) []Diff {
	var diffs []Diff
	for p.next < len(p.lines) && depth < maxDepth {
		text := strings.TrimSpace(p.lines[p.next].text)
		m := diffLine.FindStringSubmatch(text)
		switch {
		case strings.HasPrefix(text, "}"):
			p.next++
			return diffs
		case planHeader.MatchString(text):
			return diffs
		case m == nil && (isComment(text) || strings.Trim(text, ".…[]() ") == ""):
			p.next++
			continue
		case m == nil:
			return diffs
		}
		p.next++
		d := Diff{Name: m[2], Mark: strings.Replace(m[1], "!", "~", 1), Block: m[3] == "{"}
		d.Forces = strings.Contains(m[4], "# forces replacement")
		if value := diffNote.ReplaceAllString(m[4], ""); !d.Block {
			d.Before, d.After = p.value(&d, d.Mark, value, depth)
		} else if !strings.HasPrefix(value, "}") {
			d.Inside = p.body(depth + 1)
		}
		diffs = append(diffs, d)
	}
	return diffs
}

// value returns both sides of a value that begins with text and may go on for lines.
func (p *diffParser) value(d *Diff, mark, text string, depth int) (before, after string) {
	text = strings.TrimSuffix(text, ",")
	var tail string
	switch m := arrow.FindStringSubmatch(text); {
	case m != nil:
		before = known(m[1])
		_, after = p.value(d, "+", m[2], depth+1)
		return before, after
	case heredocAt.MatchString(text):
		before, after, tail = p.heredoc(heredocAt.FindStringSubmatch(text)[1])
	case text != "" && strings.Contains("[{(", text[len(text)-1:]) && depth < maxDepth:
		before, after, tail = p.collection(d, text, depth)
	default:
		before, after, tail = known(text), known(text), text
	}
	d.Unknown = d.Unknown || strings.Contains(tail, "(known after apply)")
	d.Forces = d.Forces || strings.Contains(tail, "# forces replacement")
	if mark == "-" || strings.Contains(tail, " -> ") {
		after = ""
	}
	if mark == "+" {
		before = ""
	}
	return before, after
}

func (p *diffParser) collection(d *Diff, opening string, depth int) (before, after, tail string) {
	sides := [2][]string{{opening}, {opening}}
	closing, comma := map[byte]string{'[': "]", '{': "}", '(': ")"}[opening[len(opening)-1]], ""
	if closing == "]" {
		comma = ","
	}
	for p.next < len(p.lines) && !planHeader.MatchString(p.lines[p.next].text) {
		m := diffMark.FindStringSubmatch(p.lines[p.next].text)
		p.next++
		if strings.HasPrefix(m[2], closing) {
			tail = m[2]
			break
		}
		if m[2] == "" || isComment(m[2]) {
			continue
		}
		d.Forces = d.Forces || strings.Contains(m[2], "# forces replacement")
		text := diffNote.ReplaceAllString(m[2], "")
		key := entryKey.FindString(text)
		was, is := p.value(d, m[1], text[len(key):], depth+1)
		for i, side := range []string{was, is} {
			if side != "" {
				sides[i] = append(sides[i], key+side+comma)
			}
		}
	}
	return strings.Join(append(sides[0], closing), "\n"), strings.Join(append(sides[1], closing), "\n"), tail
}

func (p *diffParser) heredoc(delimiter string) (before, after, tail string) {
	var sides [2]strings.Builder
	for p.next < len(p.lines) {
		m := diffMark.FindStringSubmatch(p.lines[p.next].text)
		if p.next++; strings.HasPrefix(m[2], delimiter) {
			tail = m[2]
			break
		}
		for i, absent := range []string{"+", "-"} {
			if m[1] != absent {
				sides[i].WriteString(m[2] + "\n")
			}
		}
	}
	return hcledit.Quote(sides[0].String()), hcledit.Quote(sides[1].String()), tail
}

// known returns a value from a plan, or "" if it is null or a placeholder such as "(known after apply)".
func known(value string) string {
	if value = strings.TrimSpace(value); value == "null" || strings.HasPrefix(value, "(") || strings.HasPrefix(value, "<") {
		return ""
	}
	return value
}
