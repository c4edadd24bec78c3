package runner

import (
	"errors"
	"io/fs"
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
