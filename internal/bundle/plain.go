package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func loadPlain(folder fs.FS, provider string) (scenario.Scenario, error) {
	if names, _ := fs.Glob(folder, "*.tf"); len(names) == 0 {
		return scenario.Scenario{}, fmt.Errorf("the folder has neither %s nor any .tf file", scenarioFile)
	}
	step, err := readStep(folder)
	if err != nil {
		return scenario.Scenario{}, err
	}
	config, err := hcledit.ParseFiles(step.Files)
	if err != nil {
		return scenario.Scenario{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(step.Files)) {
		if found := hcledit.Forbidden(name, step.Files[name]); len(found) > 0 && scenario.IsConfig(name) {
			return scenario.Scenario{}, errors.New(strings.Join(found, " "))
		}
	}
	if provider == "" {
		provider, err = providerOf(config)
	}
	if err == nil {
		provider, err = scenario.ParseProvider(provider)
	}
	if err != nil {
		return scenario.Scenario{}, err
	}
	// The run declares the providers itself. Otherwise the files stay as they are, lines and all.
	configured := repair.Configure(config, scenario.ProviderName(provider))
	if _, reserved := step.Files[scenario.VersionsFile]; config.Delete("terraform") || configured || reserved {
		step.Files = hcledit.WithConfig(step.Files, config)
	}
	return scenario.Scenario{
		Format: scenario.Format, Provider: provider, Pins: companionPins(provider, config),
		Steps: []scenario.Step{step}, Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff},
	}, nil
}

// providerOf returns the one provider that a configuration is about. Small helpers
// count only where there is no other, and a companion only without the one it accompanies.
func providerOf(config *hcledit.Node) (string, error) {
	all := slices.DeleteFunc(hcledit.Steps{config}.Providers(), func(name string) bool { return name == "terraform" })
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		accompanies := func(other string) bool { return provider.Of("hashicorp/" + other).Companions["hashicorp/"+name] != "" }
		return provider.Of("hashicorp/"+name).HelperVersion != "" || slices.ContainsFunc(all, accompanies)
	})
	if len(names) == 0 {
		names = all
	}
	if len(names) != 1 {
		return "", fmt.Errorf("the configuration uses %d providers %v: name the one to test with --provider", len(names), names)
	}
	for _, top := range config.Body {
		declared, constant := hcledit.Value(top.Child("required_providers").Get(names[0]))
		if constant && !declared.IsNull() && declared.Type().IsObjectType() && declared.Type().HasAttribute("source") {
			if source, isText := hcledit.StringOf(hcledit.Literal(declared.GetAttr("source"))); isText {
				return source, nil
			}
		}
	}
	return names[0], nil
}

// companionPins returns the companions of a provider that a configuration uses, or nil.
func companionPins(address string, config *hcledit.Node) (pins map[string]string) {
	for companion, v := range provider.Of(address).Companions {
		if slices.Contains(hcledit.Steps{config}.Providers(), scenario.ProviderName(companion)) {
			if pins == nil {
				pins = map[string]string{}
			}
			pins[companion] = v
		}
	}
	return pins
}
