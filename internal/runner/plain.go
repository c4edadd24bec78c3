package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// speedSettings are the variables that are there only for speed.
var speedSettings = []string{"TF_DISABLE_PLUGIN_TLS", "GOGC", "GOMEMLIMIT", "GO_AZURE_SDK_SKIP_POLLING_DELAY"}

// Plain returns a Runner with no speed-up: it runs init in each step, and leaves
// starting providers to the engine. Its verdicts are what the others must equal.
func (r *Runner) Plain() *Runner {
	plain := *r
	plain.plain = true
	return &plain
}

// environment returns the variables of an engine command. If a name occurs twice, Go programs take the first value.
func (w *workspace) environment() []string {
	env := slices.Concat(w.attached.env(), w.env)
	if !w.runner.plain {
		return env
	}
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(speedSettings, name)
	})
}

// Loop is a yardstick for benchmarks: engine commands, with nothing recorded.
type Loop string

const (
	// PlainLoop is what a person would script: init, apply and plan for each step.
	PlainLoop Loop = "plain"
	// BareLoop is the commands of a run against a provider that is running already.
	BareLoop Loop = "bare"
)

// Time runs a loop over a scenario of apply steps, in the sandbox and against
// its cloud, and returns the time within the engine's commands. Like a run, it
// ends at an apply that fails.
func (r *Runner) Time(ctx context.Context, req Request, loop Loop) (total time.Duration, err error) {
	commands := [][]string{{"plan", "-out=" + planFile}, {"show", "-json", planFile}, {"apply", planFile}, {"plan"}}
	if loop == PlainLoop {
		r, commands = r.Plain(), [][]string{plainInit, {"apply", "-auto-approve"}, {"plan"}}
	}
	b, err := r.lease(ctx, req)
	if err != nil {
		return 0, err
	}
	defer b.release()
	err = r.inSandbox(ctx, req.Scenario, b, false, func(w *workspace) error {
		w.types = nil
		if err := w.openCloud(ctx, nil); err != nil {
			return err
		}
		// A process that ends with its sandbox is missing from the CPU time.
		defer w.detach() //nolint:errcheck // The loop has its result by then.
		for i, step := range req.Scenario.Steps {
			if step.Action != scenario.Apply {
				return fmt.Errorf("step %d is no apply", i+1)
			}
			if _, err := w.lay(step); err != nil {
				return err
			}
			if err := w.attachFor("show"); err != nil {
				return err
			}
			w.attachable = nil // The one process serves all steps.
			for _, args := range commands {
				started := time.Now()
				res, err := w.engine(args...)
				total += time.Since(started)
				if err == nil && res.Code != 0 && args[0] != "apply" {
					err = fmt.Errorf("%s failed: %s", args[0], tfoutput.FirstError(res.text()))
				}
				if err != nil || res.Code != 0 {
					return err
				}
			}
		}
		return nil
	})
	return total, err
}

var plainInit = []string{"init", "-no-color", "-upgrade", "-plugin-dir=" + providersDir}
