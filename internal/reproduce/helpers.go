package reproduce

import (
	"context"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// companions holds, by the provider under test, the others that its simulated
// cloud serves too, each with its version.
var companions = map[string]map[string]string{
	"hashicorp/azurerm": {"hashicorp/azuread": "3.8.0"},
}

// companionPins returns the companions of a provider that a configuration uses, or nil.
func companionPins(provider string, config *hcledit.Node) (pins map[string]string) {
	for companion, v := range companions[provider] {
		if slices.Contains(hcledit.Steps{config}.Providers(), scenario.ProviderName(companion)) {
			if pins == nil {
				pins = map[string]string{}
			}
			pins[companion] = v
		}
	}
	return pins
}

// pinHelpers gives a version to each other provider that the scenario uses and that can be had.
func (j *job) pinHelpers(ctx context.Context, sc scenario.Scenario) (scenario.Scenario, error) {
	sc = sc.Clone()
	for _, provider := range repair.Helpers(sc) {
		if sc.Pins[provider] != "" {
			continue
		}
		choices := []string{repair.HelperVersion(provider)}
		// The reporter's own version matters where the syntax may differ.
		if theirs := j.facts.OtherProviders[provider]; theirs != "" && version.Major(theirs) != version.Major(choices[0]) {
			choices = slices.Insert(choices, 0, theirs)
		}
		for _, v := range choices {
			_, err := j.runner.Schema(ctx, j.opts.Engine, provider, v)
			if err == nil {
				if sc.Pins == nil {
					sc.Pins = map[string]string{}
				}
				sc.Pins[provider] = v
				break
			}
			if !unusable(err) && !errors.Is(asInput(err), ErrBadInput) {
				return sc, err
			}
		}
	}
	return sc, nil
}
