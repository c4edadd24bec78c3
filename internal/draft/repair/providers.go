package repair

import (
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// helpers are the providers that need no cloud and no network, and so can run beside any other.
// Each is pinned, so that a scenario's hash does not change with their releases.
var helpers = map[string]string{
	"hashicorp/archive": "2.7.1", "hashicorp/cloudinit": "2.3.7", "hashicorp/local": "2.4.1", "hashicorp/null": "3.2.4",
	"hashicorp/random": "3.7.2", "hashicorp/template": "2.2.0", "hashicorp/time": "0.13.1", "hashicorp/tls": "4.1.0",
}

// HelperVersion returns the version at which a provider runs beside another, or "" if it is no helper.
func HelperVersion(provider string) string { return helpers[provider] }

// Helpers returns the other providers that the scenario uses and that can run, as "namespace/name".
func Helpers(sc scenario.Scenario) []string {
	steps, _ := hcledit.ParseSteps(sc) // New reports what does not parse
	names := steps.Providers()
	for _, file := range steps {
		for _, ref := range file.Refs() {
			if builtIn(ref.Root()) != nil {
				names = append(names, hcledit.ProviderName(ref.Root()))
			}
		}
	}
	var used []string
	for _, helper := range slices.Sorted(maps.Keys(helpers)) {
		if name := scenario.ProviderName(helper); slices.Contains(names, name) && name != scenario.ProviderName(sc.Provider) {
			used = append(used, helper)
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
