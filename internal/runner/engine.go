package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// result is how an engine command ended.
type result struct {
	sandbox.Output
	// panic is a provider's, if one made the command fail.
	panic string
}

// planHasChanges is plan's status under -detailed-exitcode, and also Go's for a panic.
const planHasChanges = 2

func (r result) text() string { return tfoutput.Clean(string(r.Stdout) + string(r.Stderr)) }

// engine runs one command of the engine.
func (w *workspace) engine(args ...string) (result, error) {
	if err := w.prepare(args[0]); err != nil {
		return result{}, err
	}
	output, err := w.box.Run(w.engineCommand(args))
	if err != nil {
		return result{Output: output}, err
	}
	return w.interpret(args[0], output)
}

func (w *workspace) prepare(command string) error {
	w.collectTraffic()
	if err := w.attachFor(command); err != nil {
		return err
	}
	// The log is removed, so that a panic of an earlier command is not taken for this one's.
	return w.box.Remove(logFile)
}

// collectTraffic ends a command for the backend, which is then not idle until the next has made a
// request. A provider's clock must not move before that: it would give up waiting for the engine to connect.
func (w *workspace) collectTraffic() {
	if w.cloud != nil {
		w.traffic = append(w.traffic, w.cloud.Traffic()...)
	}
}

func (w *workspace) engineCommand(args []string) sandbox.Command {
	return sandbox.Command{Path: w.builds.enginePath(), Args: args, Dir: workDir, Env: w.environment()}
}

// interpret finds out why a command failed, if it did.
func (w *workspace) interpret(command string, output sandbox.Output) (result, error) {
	res := result{Output: output}
	changes := command == "plan" && output.Code == planHasChanges && tfoutput.FindPanic(string(output.Stderr)) == ""
	if output.Code == 0 || changes {
		return res, nil
	}
	res.Code = 1
	log, err := w.providerLog()
	if err != nil {
		return res, err
	}
	if err := w.limits.Refusal(log); err != nil {
		return res, err
	}
	if engineCrashed(output) {
		return res, stopf("%s itself crashed or was killed, with status %d", w.builds.engine.Title(), output.Code)
	}
	if res.panic = tfoutput.FindPanic(string(log), string(output.Stderr)); res.panic != "" {
		return res, nil
	}
	return res, w.explain(res.text(), string(log))
}

// providerLog returns what providers wrote to standard error, and lets go of
// an attached one, which may be dead.
func (w *workspace) providerLog() ([]byte, error) {
	log, err := w.box.Read(logFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if w.attached == nil {
		return log, nil
	}
	before, err := w.attached.process.Peek()
	if err != nil {
		return nil, err
	}
	if before.Code == 128+int(syscall.SIGKILL) {
		log = append(log, killed+"\n"...)
	}
	output, err := w.attached.stop()
	w.attached = nil
	return append(log, output.Stderr...), err
}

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
