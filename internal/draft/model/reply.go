package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// proposal is all that a model can say. It cannot tell the simulated cloud what to answer, or change the error to look for.
type proposal struct {
	Steps []struct {
		Action          scenario.Action
		Config          string
		ProviderVersion scenario.Pin `json:"provider_version"`
		Imports         []scenario.ImportTarget
	}
	Kind      scenario.Kind
	Assertion string
}

// parse makes a scenario of the JSON object in a reply. Its errors are for the model to read.
func parse(reply string, r report.Report) (scenario.Scenario, error) {
	sc := scenario.Scenario{Format: scenario.Format, Provider: r.Provider, Symptom: r.Symptom}
	var p proposal
	if err := json.NewDecoder(strings.NewReader(reply[max(0, strings.Index(reply, "{")):])).Decode(&p); err != nil {
		return sc, fmt.Errorf("the answer is not the JSON object that was asked for: %w", err)
	}
	for _, step := range p.Steps {
		sc.Steps = append(sc.Steps, scenario.Step{
			Action: step.Action, ProviderVersion: step.ProviderVersion, Imports: step.Imports,
			Files: map[string]string{scenario.MainFile: thread.Clean(step.Config)},
		})
	}
	sc.Symptom.Step, sc.Symptom.Kind = 0, cmp.Or(r.Symptom.Kind, p.Kind)
	sc.Symptom.Address = cmp.Or(sc.Symptom.Address, cmp.Or(r.Resources...))
	if p.Assertion != "" && r.Symptom.Assertion == "" {
		// Only where the report tells of something silent can an assertion stand for its symptom.
		if kind := r.Symptom.Kind; kind != "" && kind != scenario.WrongValue && kind != scenario.IgnoredChange {
			return sc, fmt.Errorf("the symptom is %s, which takes no assertion", kind)
		}
		if err := verdict.CheckAssertion(p.Assertion); err != nil {
			return sc, err
		}
		sc.Symptom = sc.Symptom.Asserting(thread.Clean(p.Assertion))
	}
	if sc.Symptom.Kind == scenario.WrongValue && sc.Symptom.Assertion == "" {
		return sc, errors.New("a wrong value needs an assertion")
	}
	return sc, sc.Validate()
}
