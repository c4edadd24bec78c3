package reproduce

import (
	"slices"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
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
