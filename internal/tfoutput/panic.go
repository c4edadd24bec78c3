package tfoutput

import (
	"regexp"
	"strings"
)

var (
	// providerLine is how the engine logs one line of a provider's standard error.
	providerLine = regexp.MustCompile(`^\d{4}-\S+ \[[A-Z]+\] +provider\.\S+?: ?`)
	// logLine starts any other entry: the engine's, or a provider's in JSON or Go's format.
	logLine    = regexp.MustCompile(`^(\d{4}[-/]\d\d[-/]\d\d[T ]|\{"@)`)
	panicStart = regexp.MustCompile(`^(panic|fatal error): `)
	// traceEnd starts Terraform's own words after the trace that it prints.
	traceEnd = regexp.MustCompile(`^Error: The .* plugin crashed!`)
)

// maxPanic is how much of a trace is kept. A dump of all goroutines is long, and the one that panicked comes first.
const maxPanic = 32 << 10

// FindPanic returns the first provider's panic in the sources, with its trace.
// An error's text may quote "panic:" too, but has no goroutine after it.
func FindPanic(sources ...string) string {
	for _, source := range sources {
		var trace strings.Builder
		for line := range strings.Lines(source) {
			line = providerLine.ReplaceAllString(line, "")
			if traceEnd.MatchString(line) || trace.Len() > maxPanic {
				break
			}
			if (trace.Len() > 0 || panicStart.MatchString(line)) && !logLine.MatchString(line) {
				trace.WriteString(line)
			}
		}
		if strings.Contains(trace.String(), "\ngoroutine ") {
			return Clean(trace.String())
		}
	}
	return ""
}

// withPanic adds a panic that the engine did not print by itself.
func withPanic(output, panicked string) string {
	if first, _, _ := strings.Cut(panicked, "\n"); strings.Contains(output, first) {
		return output
	}
	return output + "\nThe provider's standard error:\n\n" + panicked
}
