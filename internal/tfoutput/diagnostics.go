// Package tfoutput reads what an engine prints for people, whether a reporter pasted it or a run recorded it.
package tfoutput

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

var (
	// Colour codes, also where the escape byte was lost or replaced in pasting.
	colour       = regexp.MustCompile(`(?:\x1b|\x{fffd}|←|\^\[|␛)\[[\d;]*[mK]|\[\d{1,2}(?:;\d{1,2})*m`)
	severityLine = regexp.MustCompile(`^(Error|Warning): +(\S.*)$`)
	withLine     = regexp.MustCompile(`^with ((?:[\w-]+(?:\[[^\]]*\])?\.)+[\w-]+(?:\[.*\])?|provider\[.*\](?:\.\w+)?)(?: \(\S+\))?,?$`)
	onLine       = regexp.MustCompile(`^on (.+?) line (\d+)(?:, in (?:(resource|data|ephemeral) "([^"]+)" "([^"]+)"|.*))?:$`)
	sourceLine   = regexp.MustCompile(`^\d+:( |$)|^\(source code not available\)|^[├|│]`)
	flatBox      = regexp.MustCompile(`\S │ +│ `)
	// afterOutput matches what follows a diagnostic that has no box to end it.
	afterOutput = regexp.MustCompile(`^(Stack trace from|panic: |goroutine \d|Releasing state lock|Terraform does not automatically|` +
		`(Plan|Error|Warning|ERRO\S*): |Apply complete|exit status|# \S+ (will|must) be|` +
		`Terraform (will|used)|(resource|data) ".*\{$|\$ |##\[|` + "```" +
		`|\S+: (Creat|Modif|Destr|Refreshing|Still|Read))`)
)

// Diagnostics reads the errors and warnings in the engine's output for people,
// with or without the box that it draws around each.
func Diagnostics(text string) []record.Diagnostic {
	var all []record.Diagnostic
	lines := strings.Split(Uncolour(text), "\n")
	for d, ok := Next(lines, 0, false); ok; d, ok = Next(lines, d.To, false) {
		all = append(all, d.Diagnostic)
	}
	return all
}

// Uncolour takes the colour codes out of text.
func Uncolour(text string) string {
	if !strings.Contains(text, "[0m") && !strings.Contains(text, "\x1b") {
		return text
	}
	return colour.ReplaceAllString(text, "")
}

// Located is a diagnostic with the lines that it takes, the last excluded.
type Located struct {
	record.Diagnostic
	From, To int
	// Source holds the lines of configuration that it quotes, without their numbers.
	Source []string
}

// Unbox takes the edge of a diagnostic's box off a line.
func Unbox(line string) (text string, boxed bool) {
	trimmed := strings.TrimLeft(line, " \t")
	for _, edge := range []string{"│", "|"} {
		if rest, ok := strings.CutPrefix(trimmed, edge); ok {
			return strings.TrimRight(strings.TrimPrefix(rest, " "), " \t"), true
		}
	}
	return strings.TrimRight(line, " \t"), false
}

// Next finds the first diagnostic from a line on. Amid prose, one with
// no box has nothing to end it but the way in which the engine lays it out.
func Next(lines []string, from int, amidProse bool) (Located, bool) {
	for i := from; i < len(lines); i++ {
		if !strings.Contains(lines[i], "Error: ") && !strings.Contains(lines[i], "Warning: ") {
			if d, ok := headless(lines, i); ok {
				return d, true
			}
			continue
		}
		text, boxed := Unbox(lines[i])
		m := severityLine.FindStringSubmatch(strings.TrimLeft(text, " \t╷│"))
		if m == nil {
			continue
		}
		// The first line's edge is often left out of the selection.
		if i+1 < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[i+1]), "│") {
			boxed = true
		}
		body := diagnosticBody(lines[i+1:], boxed)
		if amidProse && !boxed {
			body = body[:engineLines(body)]
		}
		// Pasting often loses the box's edge from the detail on.
		if rest := lines[i+1+len(body):]; boxed && len(rest) > 1 && readDiagnostic(m[2], body).Detail == "" &&
			strings.TrimSpace(rest[0]) != "╵" && !strings.Contains(m[2], ": ") {
			detail := diagnosticBody(rest[:min(len(rest), 6)], false)
			body = append(body, detail[:engineLines(detail)]...)
		}
		d := readDiagnostic(m[2], body)
		d.Warning = m[1] == "Warning"
		return Located{d, i, i + 1 + len(body), sourceOf(body)}, true
	}
	return Located{}, false
}

// headless reads an error whose first line was left out of the paste, so that it starts at
// its place in the configuration. Its detail is all that there is to know it by.
func headless(lines []string, from int) (Located, bool) {
	if !strings.Contains(lines[from], " line ") {
		return Located{}, false
	}
	text, boxed := Unbox(lines[from])
	if !boxed || !onLine.MatchString(strings.TrimSpace(text)) {
		return Located{}, false
	}
	body := diagnosticBody(lines[from:], boxed)
	d := readDiagnostic("", body)
	d.Summary, d.Detail = d.Detail, ""
	return Located{d, from, from + len(body), sourceOf(body)}, d.Summary != ""
}

func sourceOf(body []string) (source []string) {
	for _, line := range body {
		if number, text, _ := strings.Cut(strings.TrimSpace(line), ": "); number != "" && strings.Trim(number, "0123456789") == "" {
			source = append(source, strings.TrimSpace(text))
		}
	}
	return source
}

// personal marks a line that a person wrote.
var personal = regexp.MustCompile(`\b(I|[Ww]e|[Mm]y|[Oo]ur|Thanks|[Ww]orkaround)\b|\?$|^\s*(resource|data) "|^\d\. `)

// IsPersonal reports whether a line was written by a person, and not by the engine.
func IsPersonal(line string) bool { return personal.MatchString(line) }

// IsSource reports whether a line is the engine's quotation of a configuration.
func IsSource(line string) bool { return sourceLine.MatchString(line) }

func engineLines(body []string) int {
	for i, text := range body {
		if personal.MatchString(text) && !sourceLine.MatchString(strings.TrimSpace(text)) {
			return i
		}
	}
	return len(body)
}

func diagnosticBody(lines []string, boxed bool) []string {
	var body []string
	for _, line := range lines {
		text, inBox := Unbox(line)
		bare := strings.TrimSpace(text)
		if !boxed {
			text = line
		}
		if boxed && !inBox || bare == "╵" || bare == "╷" || (!boxed || strings.HasPrefix(text, "Error: ")) && afterOutput.MatchString(bare) {
			break
		}
		body = append(body, text)
	}
	return body
}

// readDiagnostic splits the lines after the first into the rest of the summary,
// the place in the configuration, and the detail.
func readDiagnostic(summary string, body []string) record.Diagnostic {
	// A box that was pasted as running text has its edges where its lines ended.
	if flat := strings.Join(append([]string{summary}, body...), " "); flatBox.MatchString(flat) {
		lines := strings.Split(strings.ReplaceAll(flat, "╵", ""), "│")
		summary, body = lines[0], lines[1:]
	}
	d := record.Diagnostic{}
	head, detail := []string{summary}, []string(nil)
	inSummary, inSource := true, false
	for _, line := range body {
		bare := strings.TrimSpace(line)
		if d.File == "" && strings.HasPrefix(bare, "with ") && withLine.MatchString(bare) {
			d.Address = withLine.FindStringSubmatch(bare)[1]
		} else if d.File == "" && strings.HasPrefix(bare, "on ") && onLine.MatchString(bare) {
			readPlace(&d, onLine.FindStringSubmatch(bare))
			inSource = true
		} else {
			switch {
			case bare == "":
				inSummary, inSource = false, false
				if len(detail) > 0 {
					detail = append(detail, "")
				}
			case inSource && sourceLine.MatchString(bare):
			case inSummary:
				head = append(head, line)
			default:
				detail = append(detail, line)
			}
			continue
		}
		// The place stands between summary and detail, so all before it was summary.
		if len(detail) > 0 {
			head = append(append(head, ""), detail...)
		}
		detail, inSummary = nil, false
	}
	d.Summary, d.Detail = strings.TrimSpace(strings.Join(head, "\n")), strings.TrimSpace(strings.Join(detail, "\n"))
	return d
}

func readPlace(d *record.Diagnostic, m []string) {
	d.File = m[1]
	d.Line, _ = strconv.Atoi(m[2])
	if d.Address != "" || m[3] == "" {
		return
	}
	d.Address = m[4] + "." + m[5]
	if m[3] != "resource" {
		d.Address = m[3] + "." + d.Address
	}
}
