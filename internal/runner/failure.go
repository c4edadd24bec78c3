package runner

import (
	"bytes"
	"errors"
	"strings"

	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// killed is how the engines log a provider's death by SIGKILL.
const killed = "signal: killed"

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
		return stopf("%s cannot load %s: %s", engine, w.culprit(text), tfoutput.FirstError(output))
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
