package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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

// TimePlainLoop is the yardstick of benchmarks. It does what a person would script, init, apply and plan
// for each step, in the sandbox and against the scenario's cloud. It returns the time within those
// commands. Like a run, it ends at an apply that fails.
func (r *Runner) TimePlainLoop(ctx context.Context, req Request) (total time.Duration, err error) {
	b, err := r.lease(ctx, req)
	if err != nil {
		return 0, err
	}
	defer b.release()
	err = r.Plain().inSandbox(ctx, req.Scenario, b, false, func(w *workspace) error {
		if err := w.openCloud(ctx, nil); err != nil {
			return err
		}
		for _, step := range req.Scenario.Steps {
			if _, err := w.lay(step); err != nil {
				return err
			}
			for _, args := range [][]string{plainInit, {"apply", "-auto-approve"}, {"plan"}} {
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
