package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

const provider = "hashicorp/azurerm"

// result is what the benchmark reads of the output of `reprodesk run`.
type result struct {
	Scenario struct{ Pins map[string]string }
	Versions []struct {
		Verdict verdict.Kind
		Reason  string
	}
}

// try returns an example's verdict, or why it is not counted. Whatever keeps
// `reprodesk run` from a verdict counts as untestable.
func try(ctx context.Context, validator *runner.Runner, e example) (verdict.Kind, string, error) {
	res, err := run(ctx, e)
	kind, reason := verdict.Untestable, fmt.Sprint(err)
	if err == nil {
		kind, reason = res.Versions[0].Verdict, res.Versions[0].Reason
	}
	switch {
	case kind == verdict.NotAffected:
		return kind, "", nil
	case e.opensOwnFile(reason):
		return needsFile, reason, nil
	}
	steps, err := validator.Validate(ctx, runner.Request{Version: *release, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: provider, Pins: res.Scenario.Pins, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{scenario.MainFile: e.config}}},
	}})
	if err != nil {
		return "", "", err
	}
	// An error with no place, such as a provider that we lack, is not the example's.
	for _, d := range (record.Command{Diagnostics: steps[0]}).Errors() {
		if d.File != "" {
			return invalid, strings.Join(strings.Fields(d.Summary), " "), nil
		}
	}
	return kind, reason, nil
}

func run(ctx context.Context, e example) (res result, err error) {
	folder, err := os.MkdirTemp("", "docsbench")
	if err != nil {
		return res, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.WriteFile(filepath.Join(folder, scenario.MainFile), []byte(e.config), 0o600); err != nil {
		return res, err
	}
	var progress strings.Builder
	cmd := exec.CommandContext(ctx, *binary, "run", folder, "--json", "--provider", provider, "--versions", *release)
	cmd.Stderr = &progress
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &res)
	}
	if err == nil && len(res.Versions) != 1 {
		err = errors.New("no version was run")
	}
	if err != nil {
		return res, fmt.Errorf("no verdict (%w): %s", err, strings.Join(strings.Fields(progress.String()), " "))
	}
	return res, nil
}
