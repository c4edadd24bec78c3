package tfoutput

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

// Transcript reads what one command printed for people. The panic is a provider's, from FindPanic, or "".
func Transcript(stdout, stderr, panicked string) record.Command {
	return record.Command{
		Output: withPanic(Clean(stdout+stderr), panicked), Panic: panicked,
		Diagnostics: append(Diagnostics(warningsOf(Clean(stdout))), Diagnostics(Clean(stderr))...),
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

// FirstError returns a failed command's complaint on one short line.
func FirstError(text string) string {
	for _, d := range Diagnostics(text) {
		if !d.Warning {
			text = d.Summary + ": " + d.Detail
			break
		}
	}
	return fmt.Sprintf("%.400s", strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ":"))
}

var escapeCode = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// Printable makes a stranger's text safe for a terminal and for Postgres.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' && r != '\n' && r != '\t') || (r >= 0x7f && r <= 0x9f) {
			return -1
		}
		return r
	}, escapeCode.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), ""))
}

// Clean returns output as it is recorded: printable, and ending in one newline.
func Clean(text string) string {
	if text = strings.TrimRight(strings.TrimLeft(Printable(text), "\n"), " \n"); text == "" {
		return ""
	}
	return text + "\n"
}
