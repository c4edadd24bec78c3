package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// command starts the record of a command that printed for people.
func (w *workspace) command(phase record.Phase, res result, typed ...string) record.Command {
	c := tfoutput.Transcript(string(res.Stdout), string(res.Stderr), res.panic)
	c.Phase, c.Line, c.Failed = phase, w.builds.engine.Name+" "+strings.Join(typed, " "), res.Code == 1
	return c
}

// planAndShow needs a second command only for a plan that has changes or has failed.
func (w *workspace) planAndShow(phase record.Phase, step scenario.Step) (record.Command, error) {
	c, changes, err := w.plan(phase, step)
	if changes {
		c.Plan, err = w.showPlan()
	}
	return c, err
}

// plan runs a plan without -json, because the text that people read cannot be rebuilt from JSON.
func (w *workspace) plan(phase record.Phase, step scenario.Step) (c record.Command, changes bool, err error) {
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
	default:
		changes = res.Code == planHasChanges
	}
	return c, changes, err
}

// replaceDiagnostics repeats a failed plan for its JSON diagnostics, which have
// columns and are not wrapped. If it now succeeds, those read from the text stay.
func (w *workspace) replaceDiagnostics(c *record.Command, args []string) error {
	res, err := w.engine(append(args, "-json")...)
	if again := tfoutput.Stream(res.Stdout, nil, ""); err == nil && res.Code == 1 && len(again.Errors()) > 0 {
		c.Diagnostics = again.Diagnostics
	}
	return err
}

var (
	showArgs = []string{"show", "-json", "-no-color", planFile}
	// apply cannot be repeated, so it runs with -json. Each message in that stream carries its line for people.
	applyArgs = []string{"apply", "-json", planFile}
)

func (w *workspace) showPlan() (json.RawMessage, error) {
	res, err := w.engine(showArgs...)
	if err != nil {
		return nil, err
	}
	return w.shownPlan(res)
}

func (w *workspace) shownPlan(res result) (json.RawMessage, error) {
	plan := bytes.TrimSpace(res.Stdout)
	if res.Code != 0 || !record.IsJSONObject(plan) {
		return nil, stopf("%s could not show its own plan as JSON: %s", w.builds.engine.Title(), tfoutput.FirstError(res.text()))
	}
	return plan, nil
}

func (w *workspace) apply() (record.Command, error) {
	started := time.Now()
	res, err := w.engine(applyArgs...)
	return w.applied(res, started), err
}

// applyAndShow shows the plan while it is applied. The two share no provider:
// show keeps the process that planned, and apply gets a new one.
func (w *workspace) applyAndShow() (record.Command, json.RawMessage, error) {
	started := time.Now()
	show, planner := w.engineCommand(showArgs), w.attached
	show.Env = slices.Insert(show.Env, 0, "TF_LOG_PATH="+showLogFile)
	w.attached = nil
	if err := w.prepare("apply"); err != nil {
		return w.applied(result{}, started), nil, err
	}
	outputs, err := w.box.RunAll(w.engineCommand(applyArgs), show)
	res := result{Output: outputs[0]}
	if err == nil {
		_, err = planner.stop()
	}
	if err == nil {
		res, err = w.interpret("apply", outputs[0])
	}
	plan, unshown := w.shownPlan(result{Output: outputs[1]})
	if err == nil && unshown != nil {
		// Running show again by itself finds the cause of its failure, which may be the machine's fault.
		plan, unshown = w.showPlan()
	}
	return w.applied(res, started), plan, cmp.Or(err, unshown)
}

func (w *workspace) applied(res result, started time.Time) record.Command {
	c := tfoutput.Stream(res.Stdout, res.Stderr, res.panic)
	c.Phase, c.Line, c.Failed, c.Duration = record.PhaseApply, w.builds.engine.Name+" apply", res.Code != 0, time.Since(started)
	return c
}

// hasQuery reports whether there is a file of list blocks, which only the query command reads.
func hasQuery(files map[string]string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return strings.HasSuffix(name, ".tfquery.hcl") && !strings.Contains(name, "/")
	})
}

func (w *workspace) query() (record.Command, error) {
	started := time.Now()
	res, err := w.engine("query", "-no-color")
	c := w.command(record.PhaseQuery, res, "query")
	c.Duration = time.Since(started)
	return c, err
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
