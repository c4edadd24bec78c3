package rules

import (
	_ "embed" // the lists
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
)

// Both lists are as recordings of Azure have them.
var (
	// regions holds the titles of Azure's regions, one a line.
	//go:embed regions.txt
	regions string
	// roles holds the id and the name of each of the commonest built-in roles, one a line.
	//go:embed roles.txt
	roles string
)

// roleID returns the id of a built-in role, and makes one up for any other name.
func roleID(name string) any {
	for line := range strings.SplitSeq(roles, "\n") {
		if id, title, _ := strings.Cut(line, " "); id != "" && strings.EqualFold(title, name) {
			return id
		}
	}
	return apitypes.GUID(name)
}

// roleName returns the name of a built-in role, or nil.
func roleName(id string) any {
	for line := range strings.SplitSeq(roles, "\n") {
		if title, found := strings.CutPrefix(line, strings.ToLower(id)+" "); found {
			return title
		}
	}
	return nil
}

// Regions returns the titles of Azure's regions, such as "West Europe".
func Regions() []string { return strings.Split(strings.TrimSpace(regions), "\n") }

// RegionCode returns a region in the form "westeurope".
func RegionCode(region string) string { return strings.ToLower(strings.ReplaceAll(region, " ", "")) }

// RegionTitle returns a region in the form "West Europe". One that is not known stays as it is.
func RegionTitle(region string) string {
	code := RegionCode(region)
	for title := range strings.SplitSeq(regions, "\n") {
		if RegionCode(title) == code {
			return title
		}
	}
	return region
}
