package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// result is how an engine command ended.
type result struct {
	sandbox.Output
	// panic is a provider's, if one made the command fail.
	panic string
}

// planHasChanges is plan's status under -detailed-exitcode, and also Go's for a panic.
const planHasChanges = 2

func (r result) text() string { return clean(string(r.Stdout) + string(r.Stderr)) }

// engine runs one command of the engine.
func (w *workspace) engine(args ...string) (result, error) {
	if err := w.attachFor(args[0]); err != nil {
		return result{}, err
	}
	// What an earlier command logged must not be blamed on this one.
	if err := w.box.Remove(logFile); err != nil {
		return result{}, err
	}
	output, err := w.box.Run(sandbox.Command{
		Path: w.builds.enginePath(), Args: args, Dir: workDir, Env: w.environment(),
	})
	res := result{Output: output}
	changes := args[0] == "plan" && output.Code == planHasChanges && findPanic(string(output.Stderr)) == ""
	if err != nil || output.Code == 0 || changes {
		return res, err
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
		return res, stopf("%s %s itself crashed or was killed, with status %d", w.builds.engine.Name, w.builds.engine.Version, output.Code)
	}
	if res.panic = findPanic(string(log), string(output.Stderr)); res.panic != "" {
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
	output, err := w.attached.process.Stop()
	w.attached = nil
	return append(log, output.Stderr...), err
}

// command starts the record of a command that printed for people.
func (w *workspace) command(phase record.Phase, res result, typed ...string) record.Command {
	c := transcript(string(res.Stdout), string(res.Stderr), res.panic)
	c.Phase, c.Line, c.Failed = phase, w.builds.engine.Name+" "+strings.Join(typed, " "), res.Code == 1
	return c
}

// plan plans for people, as that text cannot be had from JSON. It then needs a
// second command only for a plan that has changes or has failed.
func (w *workspace) plan(phase record.Phase, step scenario.Step) (c record.Command, err error) {
	started := time.Now()
	defer func() { c.Duration = time.Since(started) }()
	args := []string{"plan"}
	if step.Action == scenario.Destroy {
		args = append(args, "-destroy")
	}
	if step.NoRefresh {
		args = append(args, "-refresh=false")
	}
	res, err := w.engine(append(args, "-no-color", "-detailed-exitcode", "-out="+planFile)...)
	c = w.command(phase, res, args...)
	switch {
	case err != nil || c.Panic != "":
	case c.Failed:
		err = w.replaceDiagnostics(&c, args)
	case res.Code == planHasChanges:
		c.Plan, err = w.showPlan()
	}
	return c, err
}

// replaceDiagnostics repeats a failed plan for its JSON diagnostics, which have
// columns and are not wrapped. If it now succeeds, those read from the text stay.
func (w *workspace) replaceDiagnostics(c *record.Command, args []string) error {
	res, err := w.engine(append(args, "-json")...)
	if again := readStream(res.Stdout); err == nil && res.Code == 1 && again.failed() {
		c.Diagnostics = again.diagnostics
	}
	return err
}

func (w *workspace) showPlan() (json.RawMessage, error) {
	res, err := w.engine("show", "-json", "-no-color", planFile)
	if err != nil {
		return nil, err
	}
	plan := bytes.TrimSpace(res.Stdout)
	if res.Code != 0 || !isJSONObject(plan) {
		return nil, stopf("%s could not show its own plan as JSON: %s", w.builds.engine.Name, firstError(res.text()))
	}
	return plan, nil
}

// apply cannot be repeated, so it runs with -json. Each message in that stream
// carries its line for people.
func (w *workspace) apply() (record.Command, error) {
	started := time.Now()
	res, err := w.engine("apply", "-json", planFile)
	stream := readStream(res.Stdout)
	return record.Command{
		Phase: record.PhaseApply, Line: w.builds.engine.Name + " apply", Failed: res.Code != 0,
		Output:      withPanic(clean(stream.text+string(res.Stderr)), res.panic),
		Diagnostics: stream.diagnostics, Panic: res.panic, Duration: time.Since(started),
	}, err
}

// install does the part of init that is needed: that for local modules. If it
// fails, the next command fails too, and says why.
func (w *workspace) install(files map[string]string) error {
	var err error
	if w.runner.plain {
		_, err = w.engine(plainInit...)
	} else if mentions(files, moduleBlock) {
		_, err = w.engine("get", "-no-color")
	}
	return err
}

func isJSONObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}
