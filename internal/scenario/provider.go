package scenario

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var providerAddress = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}/[a-z0-9][a-z0-9-]{0,63}$`)

// ParseProvider returns a provider's address as "namespace/name". It takes a
// bare name for one of HashiCorp's, and drops a registry's host.
func ParseProvider(text string) (string, error) {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(text)), "/")
	if len(parts) == 3 && strings.Contains(parts[0], ".") {
		parts = parts[1:]
	}
	if len(parts) == 1 {
		parts = []string{"hashicorp", parts[0]}
	}
	parts[len(parts)-1] = strings.TrimPrefix(parts[len(parts)-1], "terraform-provider-")
	address := strings.Join(parts, "/")
	if !providerAddress.MatchString(address) {
		return "", fmt.Errorf("%q is not a provider: write it like hashicorp/random", text)
	}
	return address, nil
}

// ProviderName returns the last part of a provider's address.
func ProviderName(provider string) string { return path.Base(provider) }

// Owns reports whether a resource type belongs to a provider, which is given by its address or its bare name.
func Owns(provider, resourceType string) bool {
	prefix := strings.TrimSuffix(ProviderName(provider), "-beta")
	return resourceType == prefix || strings.HasPrefix(resourceType, prefix+"_")
}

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
