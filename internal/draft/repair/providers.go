package repair

import (
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Helpers returns the other providers that the scenario uses and that can run, as "namespace/name".
func Helpers(sc scenario.Scenario) []string {
	steps, _ := hcledit.ParseSteps(sc) // New reports what does not parse
	names := steps.Providers()
	for _, ref := range steps.All().Refs() {
		if builtIn(ref.Root()) != nil {
			names = append(names, hcledit.ProviderName(ref.Root()))
		}
	}
	var used []string
	for _, profile := range provider.All() {
		name := scenario.ProviderName(profile.Address)
		if profile.HelperVersion != "" && slices.Contains(names, name) && name != scenario.ProviderName(sc.Provider) {
			used = append(used, profile.Address)
		}
	}
	for _, companion := range slices.Sorted(maps.Keys(provider.Of(sc.Provider).Companions)) {
		if slices.Contains(names, scenario.ProviderName(companion)) {
			used = append(used, companion)
		}
	}
	return used
}

// configureProvider adds the provider block where the provider cannot start without one.
func (w *Work) configureProvider() {
	for _, file := range w.configs() {
		if Configure(file, w.provider()) {
			w.note("Added the settings that the %s provider cannot start without.", w.provider())
		}
	}
}

// Configure gives a provider's blocks what it cannot start without, and reports whether any lacked it.
func Configure(file *hcledit.Node, provider string) bool {
	want := builtIns().Find("provider." + provider)
	if want == nil {
		return false
	}
	changed := file.Find(want.Address()) == nil
	if changed {
		file.Body = slices.Insert(file.Body, 0, &hcledit.Node{Name: want.Name, Labels: []string{provider}})
	}
	for _, top := range file.Body {
		for _, setting := range want.Body {
			if top.Name == want.Name && slices.Equal(top.Labels, want.Labels) && top.Child(setting.Name) == nil {
				top.Add(setting.Clone())
				changed = true
			}
		}
	}
	return changed
}
