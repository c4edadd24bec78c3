package runner

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/sandbox"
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

// killed is how the engines log a provider's death by SIGKILL.
const killed = "signal: killed"

// maxPanic keeps the start of a dump of every goroutine; the guilty one is first.
const maxPanic = 32 << 10

// findPanic returns the first provider's panic in the sources, with its trace.
// An error's text may quote "panic:" too, but has no goroutine after it.
func findPanic(sources ...string) string {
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
			return clean(trace.String())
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

// engineCrashed tells the engine's own end from a provider's, which it survives.
func engineCrashed(output sandbox.Output) bool {
	return output.Code != 1 || bytes.Contains(output.Stderr, []byte(" CRASH !!!"))
}

// explain sorts out failures that say nothing about the config: a provider
// that cannot be loaded stops the run, and a starved machine is our own fault.
func (w *workspace) explain(output, log string) error {
	text := strings.Join(strings.Fields(output), " ")
	has := func(phrase string) bool { return strings.Contains(strings.ToLower(text), phrase) }
	engine := w.builds.engine.Title()
	switch {
	case has("timeout while waiting for plugin to start"):
		return errors.New("a provider did not start in time, as on a starved machine")
	case has("plugin did not respond") && strings.Contains(log, killed):
		return errors.New("a provider was killed from outside, as when the machine is out of memory")
	case has("incompatible api version with plugin"):
		return stopf("%s cannot load %s: the build speaks the plugin protocol of Terraform 0.11 and older", engine, w.culprit(text))
	case has("failed to instantiate provider"):
		return stopf("%s cannot load %s: %s", engine, w.culprit(text), firstError(output))
	}
	return nil
}

// culprit returns the step's provider that a complaint names.
func (w *workspace) culprit(text string) string {
	for _, p := range w.providers {
		if strings.Contains(text, w.builds.address(p)) {
			return p.Name + " " + p.Version
		}
	}
	return "a provider"
}
