package runner

import (
	"context"
	"fmt"
	"maps"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// Validate returns the diagnostics of `validate -json` for each step, which
// costs one command and needs no cloud. What would stop a run is returned as
// one error with no place, for each step that was not reached.
func (r *Runner) Validate(ctx context.Context, req Request) ([][]record.Diagnostic, error) {
	b, err := r.lease(ctx, req)
	if err != nil {
		return nil, err
	}
	defer b.release()
	steps := req.Scenario.Steps
	all := make([][]record.Diagnostic, 0, len(steps))
	err = r.inSandbox(ctx, req.Scenario, b, false, func(w *workspace) error {
		var before map[string]string
		for i, step := range steps {
			files, err := w.lay(step)
			if err != nil {
				return err
			}
			var found []record.Diagnostic
			switch {
			case step.Action == scenario.Cloud:
				files = nil
			case maps.Equal(files, before):
				found = all[i-1]
			default:
				if found, err = w.validate(files); err != nil {
					return err
				}
			}
			all, before = append(all, found), files
		}
		return nil
	})
	reason := stopReason(err)
	if err != nil && reason == "" {
		return nil, fmt.Errorf("validating on %s %s: %w", b.underTest.Name, b.underTest.Version, err)
	}
	for len(all) < len(steps) {
		all = append(all, []record.Diagnostic{{Summary: "The configuration cannot be validated", Detail: reason}})
	}
	return all, nil
}

func (w *workspace) validate(files map[string]string) ([]record.Diagnostic, error) {
	if err := w.install(files); err != nil {
		return nil, err
	}
	res, err := w.engine("validate", "-json", "-no-color")
	if err == nil {
		err = w.detach()
	}
	if err != nil {
		return nil, err
	}
	found, err := tfoutput.Validation(res.Stdout)
	if err != nil {
		return nil, stopf("%s gave no report: %s", w.builds.engine.Title(), tfoutput.FirstError(res.text()))
	}
	return found, nil
}
