package runner

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// Transcript reads what an engine printed for people, and logged, outside a run of ours.
func Transcript(stdout, stderr, log string) record.Command {
	return transcript(stdout, stderr, findPanic(log, stderr))
}

func transcript(stdout, stderr, panicked string) record.Command {
	return record.Command{
		Output: withPanic(clean(stdout+stderr), panicked), Panic: panicked,
		Diagnostics: append(tfoutput.Diagnostics(warningsOf(clean(stdout))), tfoutput.Diagnostics(clean(stderr))...),
	}
}

var firstWarning = regexp.MustCompile(`(?m)^Warning: `)

// warningsOf returns the end of standard output, where the warnings stand.
// Errors go to standard error, so an "Error:" here is some value's own text.
func warningsOf(stdout string) string {
	if at := firstWarning.FindStringIndex(stdout); at != nil {
		return stdout[at[0]:]
	}
	return ""
}

// firstError returns a failed command's complaint on one short line.
func firstError(text string) string {
	for _, d := range tfoutput.Diagnostics(text) {
		if !d.Warning {
			text = d.Summary + ": " + d.Detail
			break
		}
	}
	return fmt.Sprintf("%.400s", strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ":"))
}

var escapeCode = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// printable makes a stranger's text safe for a terminal and for Postgres.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' && r != '\n' && r != '\t') || (r >= 0x7f && r <= 0x9f) {
			return -1
		}
		return r
	}, escapeCode.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), ""))
}

// clean returns output as it is recorded: printable, and ending in one newline.
func clean(text string) string {
	if text = strings.TrimRight(strings.TrimLeft(printable(text), "\n"), " \n"); text == "" {
		return ""
	}
	return text + "\n"
}
