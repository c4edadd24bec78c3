// Package live reads the record that an exported run.sh leaves on a maintainer's
// own account, and makes of it a redacted run that is judged like any other.
package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Source is the source recorded for the builds of a live run, whose digests are not known.
const Source = "live"

// Read returns the run in an uploaded record of the scenario, without its secrets.
// Every error is about the upload, and is written for the person who made it.
func Read(upload io.Reader, sc scenario.Scenario) (record.Run, error) {
	files, err := unpack(upload)
	if err != nil {
		return record.Run{}, err
	}
	hash, ok := files["scenario"]
	if !ok {
		return record.Run{}, errors.New("this is not a record: upload the record.tar.gz that run.sh leaves")
	}
	if strings.TrimSpace(hash) != sc.Hash() {
		return record.Run{}, errors.New(
			"the record is of another scenario, or of an earlier revision of this one: download the zip again and run that")
	}
	if _, ok := files["finished"]; !ok {
		return record.Run{}, errors.New("the record is of a run that was interrupted: run it again to its end")
	}
	run, err := readRun(files, sc)
	if err != nil {
		return record.Run{}, err
	}
	clean, err := redacted(run, sc, files)
	if err != nil {
		return record.Run{}, err
	}
	if verdict.Judge(sc, clean).Kind != verdict.Judge(sc, run).Kind {
		clean.Stopped = "the verdict would rest on a secret value, which redaction has replaced"
	}
	return clean, nil
}

func readRun(files map[string]string, sc scenario.Scenario) (record.Run, error) {
	run := record.Run{Scenario: sc.Hash(), Attempt: 1, Evidence: record.Live}
	var err error
	if run.StartedAt, err = time.Parse(time.RFC3339, strings.TrimSpace(files["started"])); err != nil {
		return run, errors.New("the record does not say when it was started")
	}
	for i, want := range sc.Steps {
		if want.Outside {
			return run, fmt.Errorf("step %d stands for a change outside Terraform, which a record cannot show", i+1)
		}
		dir := within(files, fmt.Sprintf("step-%d/", i+1))
		step, err := readStep(dir, want, sc, &run)
		if err != nil {
			return run, fmt.Errorf("step %d of the record: %w", i+1, err)
		}
		run.Steps = append(run.Steps, step)
		if _, failed := step.Failure(); failed {
			break
		}
	}
	if run.Provider.Version == "" {
		return run, fmt.Errorf("the run ended on version %s, before it reached the version under test", sc.UpgradeFrom())
	}
	return run, nil
}

var (
	engineLine   = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\d[\w.-]{0,40})`)
	providerLine = regexp.MustCompile(`(?m)^\+ provider [\w.-]+/(\S+) v(\S+)`)
)

// readStep reads one step's folder, and notes the builds that it ran on in run.
func readStep(dir map[string]string, want scenario.Step, sc scenario.Scenario, run *record.Run) (record.Step, error) {
	step := record.Step{Files: within(dir, "files/")}
	engine := engineLine.FindStringSubmatch(dir["version.txt"])
	if engine == nil {
		return step, errors.New("it is missing, or names no engine")
	}
	run.Engine = record.Build{Name: string(record.Terraform), Version: engine[2], Source: Source}
	if engine[1] == "OpenTofu" {
		run.Engine.Name = string(record.Tofu)
	}
	for _, m := range providerLine.FindAllStringSubmatch(dir["version.txt"], 100) {
		if strings.EqualFold(m[1], sc.Provider) {
			step.ProviderVersion, _ = version.Parse(m[2]) // Checked next.
		}
	}
	switch v := step.ProviderVersion; {
	case v == "":
		return step, fmt.Errorf("it names no version of %s", sc.Provider)
	case want.ProviderVersion != "" && v != string(want.ProviderVersion):
		return step, fmt.Errorf("it ran on version %s, and the scenario pins %s", v, want.ProviderVersion)
	case want.ProviderVersion != "":
	case run.Provider.Version != "" && run.Provider.Version != v:
		return step, fmt.Errorf("it ran on version %s, and an earlier step on %s", v, run.Provider.Version)
	default:
		run.Provider = record.Build{Name: sc.Provider, Version: v, Source: Source}
	}
	exported := want.VariantFor(step.ProviderVersion).Files
	if err := sameReproduction(exported, step.Files, sc.Symptom); err != nil {
		return step, err
	}
	// The maintainer's own files, such as a key or a .tfvars file, are not stored.
	maps.DeleteFunc(step.Files, func(name, _ string) bool {
		_, ours := exported[name]
		return !ours && !scenario.IsConfig(name)
	})
	if state, ok := dir["state.json"]; ok {
		if step.State = json.RawMessage(state); !record.IsJSONObject(step.State) {
			return step, errors.New("its state is not JSON")
		}
	}
	for n, phase := range phases(want) {
		c, err := readCommand(within(dir, fmt.Sprintf("%d-%s.", n+1, phase)), phase, run.Engine.Name)
		if err != nil {
			return step, err
		}
		if step.Commands = append(step.Commands, c); c.Failed {
			break
		}
	}
	return step, nil
}

// phases lists the commands that run.sh records for a step.
func phases(step scenario.Step) []record.Phase {
	if step.Action == scenario.Import {
		return slices.Repeat([]record.Phase{record.PhaseImport}, len(step.Imports))
	}
	return map[scenario.Action][]record.Phase{
		scenario.Plan:    {record.PhasePlan},
		scenario.Apply:   {record.PhasePlan, record.PhaseApply, record.PhaseReplan},
		scenario.Destroy: {record.PhasePlan, record.PhaseApply},
	}[step.Action]
}

// readCommand reads a command's files, given by their extensions.
func readCommand(files map[string]string, phase record.Phase, engine string) (record.Command, error) {
	status := strings.TrimSpace(files["status"])
	if status == "" {
		return record.Command{}, fmt.Errorf("its %s is missing", phase)
	}
	if strings.Contains(files["out"], "Provider development overrides are in effect") {
		return record.Command{}, errors.New("it ran with dev_overrides, so the provider's version is not known: run it again without")
	}
	c := tfoutput.Transcript(files["out"], files["err"], tfoutput.FindPanic(files["log"], files["err"]))
	c.Phase, c.Line, c.Failed = phase, engine+" "+strings.TrimPrefix(string(phase), "re"), status != "0"
	if !c.Failed && (phase == record.PhasePlan || phase == record.PhaseReplan) {
		// A plan with no JSON would be taken for an empty one.
		if c.Plan = json.RawMessage(files["json"]); !record.IsJSONObject(c.Plan) || !strings.Contains(files["json"], `"format_version"`) {
			return c, fmt.Errorf("its %s has no JSON", phase)
		}
	}
	return c, nil
}

// within returns the files whose names start with prefix, without it.
func within(files map[string]string, prefix string) map[string]string {
	found := map[string]string{}
	for name, content := range files {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			found[rest] = content
		}
	}
	return found
}
