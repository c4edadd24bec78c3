package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// try returns an example's verdict, or why it is not counted.
func try(ctx context.Context, r *runner.Runner, e example) (verdict.Kind, string, error) {
	sc, err := e.scenario()
	if err != nil {
		return invalid, err.Error(), nil
	}
	request := runner.Request{Version: *release, Scenario: sc}
	run, err := r.Run(ctx, request)
	if err != nil {
		return "", "", err
	}
	v := judge(sc, run)
	switch {
	case v.Kind == verdict.NotAffected:
		return v.Kind, "", nil
	case e.opensOwnFile(v.Reason):
		return needsFile, v.Reason, nil
	}
	if _, failed, _ := run.Failure(); failed.Phase == record.PhasePlan {
		steps, err := r.Validate(ctx, request)
		if err != nil {
			return "", "", err
		}
		// An error with no place, such as a provider that we lack, is not the example's.
		for _, d := range (record.Command{Diagnostics: slices.Concat(steps...)}).Errors() {
			if d.File != "" {
				return invalid, strings.Join(strings.Fields(d.Summary), " "), nil
			}
		}
	}
	if *keep != "" {
		err = os.WriteFile(filepath.Join(*keep, e.name+".json"), []byte(prose.JSON(run, "")), 0o600)
	}
	return v.Kind, v.Reason, err
}

// judge looks for drift after each step.
func judge(sc scenario.Scenario, run record.Run) (v verdict.Verdict) {
	for i := range sc.Steps {
		sc.Symptom.Step = i + 1
		if v = verdict.Judge(sc, run); v.Kind != verdict.NotAffected || v.Instead != "" {
			v.Reason = fmt.Sprintf("Step %d: %s", i+1, v.Reason)
			// With no attribute named, the judge calls drift under simulation untestable.
			if run.Through() || v.Instead != "" {
				v.Kind = verdict.Affected
			}
			break
		}
	}
	return v
}

// scenario applies the example's steps as they stand, but for the providers' settings and versions.
func (e example) scenario() (scenario.Scenario, error) {
	sc := scenario.Scenario{Format: scenario.Format, Provider: *address, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff}}
	for _, text := range e.steps {
		config, err := hcledit.Parse(text)
		if err != nil {
			return sc, err
		}
		config.Delete("terraform")
		repair.Configure(config, scenario.ProviderName(*address))
		sc.Steps = append(sc.Steps, scenario.Step{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: config.String()}})
	}
	sc.Pins = map[string]string{}
	for _, helper := range repair.Helpers(sc) {
		sc.Pins[helper] = provider.Of(*address).Beside(helper)
	}
	return sc, nil
}
