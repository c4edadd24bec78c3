package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// VersionsTF returns the content of VersionsFile: the provider under test at
// providerVersion, or at any version if that is empty, and each pin.
func (s Scenario) VersionsTF(providerVersion string) string {
	versions := map[string]string{}
	maps.Copy(versions, s.Pins)
	versions[s.Provider] = providerVersion

	var out strings.Builder
	out.WriteString("terraform {\n  required_providers {\n")
	for _, provider := range slices.Sorted(maps.Keys(versions)) {
		fmt.Fprintf(&out, "    %s = {\n", ProviderName(provider))
		if v := versions[provider]; v != "" {
			fmt.Fprintf(&out, "      source  = %q\n      version = %q\n", provider, v)
		} else {
			fmt.Fprintf(&out, "      source = %q\n", provider)
		}
		out.WriteString("    }\n")
	}
	out.WriteString("  }\n}\n")
	return out.String()
}

// VersionsFile is the file in which a run or an export declares the providers.
const VersionsFile = "versions.tf"
