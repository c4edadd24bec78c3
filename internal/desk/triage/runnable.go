package triage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Runnable returns a scenario with its secrets replaced, or says why it cannot run.
func Runnable(sc scenario.Scenario) (scenario.Scenario, error) {
	if err := check(sc); err != nil {
		return sc, err
	}
	return redacted(sc), nil
}

func check(sc scenario.Scenario) error {
	if err := sc.Validate(); err != nil {
		return Refuse("The scenario cannot run: %v.", err)
	}
	var faults []string
	for i, step := range sc.Steps {
		faults = append(faults, faultsIn(step.Files, fmt.Sprint("Step ", i+1))...)
		for j, variant := range step.Variants {
			faults = append(faults, faultsIn(variant.Files, fmt.Sprintf("Step %d, variant %d", i+1, j+1))...)
		}
	}
	if len(faults) > 0 {
		return RefusalError(strings.Join(faults, "\n"))
	}
	if sc.Symptom.Assertion != "" {
		return CheckAssertion(sc.Symptom.Assertion)
	}
	return nil
}

// faultsIn lists what does not parse and what may not run, each after its place.
func faultsIn(files map[string]string, place string) (faults []string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, ".tf") {
			continue
		}
		found := hcledit.Forbidden(name, files[name])
		if _, err := hcledit.Parse(files[name]); err != nil {
			found = []string{err.Error()}
		}
		for _, fault := range found {
			faults = append(faults, fmt.Sprintf("%s, %s: %s", place, name, fault))
		}
	}
	return faults
}

func redacted(sc scenario.Scenario) scenario.Scenario {
	sc = sc.Clone()
	for _, step := range sc.Steps {
		sets := []map[string]string{step.Files}
		for _, variant := range step.Variants {
			sets = append(sets, variant.Files)
		}
		for _, files := range sets {
			for name, text := range files {
				files[name], _ = redact.Config(text)
			}
		}
		for i, target := range step.Imports {
			step.Imports[i].ID, _ = redact.Config(target.ID)
		}
	}
	return sc
}

// CheckAssertion refuses a condition that could never be evaluated.
func CheckAssertion(assertion string) error {
	if assertion == "" || len(assertion) > maxNote || strings.ContainsRune(assertion, 0) {
		return Refuse("Write a condition of up to %d characters that holds on a healthy build, such as type.name.attribute == \"value\".",
			maxNote)
	}
	if err := verdict.CheckAssertion(assertion); err != nil {
		return Refuse("That cannot be checked: %s.", strings.TrimSuffix(err.Error(), "."))
	}
	return nil
}
