package rules

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

// Language is that of Azure's rules.
var Language = &rulebook.Language{
	ObjectEffects: []rulebook.Effect{
		rulebook.Defaults, rulebook.Set, rulebook.Remove, rulebook.Keep, rulebook.Children, rulebook.Stock, rulebook.Update, rulebook.Inline,
		rulebook.View, rulebook.Adds, rulebook.Rewrites, rulebook.Fixed, rulebook.Exists, rulebook.Documents, rulebook.Alias, rulebook.Refuse,
	},
	RequestEffects: []rulebook.Effect{rulebook.Answer, rulebook.Status, rulebook.Headers, rulebook.Set, rulebook.Update, rulebook.Refuse},
	OwnVariables:   variables,
	OwnFunctions: map[string]function.Function{
		"guid":      rulebook.OfText(func(seed string) any { return apitypes.GUID(seed) }),
		"key":       rulebook.OfText(func(seed string) any { return apitypes.Key(seed) }),
		"ip":        rulebook.OfText(func(seed string) any { return apitypes.IP(seed) }),
		"firsthost": rulebook.OfText(firstHost),
		"roleid":    rulebook.OfText(roleID),
		"rolename":  rulebook.OfText(roleName),
		"region":    rulebook.OfText(func(code string) any { return RegionTitle(code) }),
		"regions": function.New(&function.Spec{
			Type: function.StaticReturnType(cty.List(cty.String)),
			Impl: func([]cty.Value, cty.Type) (cty.Value, error) {
				return gocty.ToCtyValue(Regions(), cty.List(cty.String))
			},
		}),
	},
}

// Version returns an API version as a number that can be compared, such as 20240101. It is 0 for none.
func Version(apiVersion string) int {
	date, _ := strconv.Atoi(strings.ReplaceAll(apiVersion[:min(len(apiVersion), len("2024-01-01"))], "-", ""))
	return date
}

// Tenant is the id of the simulated directory.
const Tenant = "00000000-0000-0000-0000-00000000000a"

func variables(s rulebook.Scope) map[string]any {
	segments := strings.Split(strings.Trim(s.ID, "/"), "/")
	after := func(word string) string {
		for i := range len(segments) - 1 {
			if strings.EqualFold(segments[i], word) {
				return segments[i+1]
			}
		}
		return ""
	}
	_, own := apitypes.Split(s.ID)
	names := []any{}
	for i := len(segments) - len(own) + 1; i < len(segments); i += 2 {
		names = append(names, segments[i])
	}
	apiVersion, _ := s.Query["api-version"].(string)
	return map[string]any{
		"location": RegionCode(s.Location), "version": Version(apiVersion), "names": names,
		"subscription": after("subscriptions"), "group": after("resourceGroups"), "tenant": Tenant, "now": apitypes.Time,
	}
}

// firstHost returns the first address that Azure hands out in a subnet.
func firstHost(cidr string) any {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil {
		return nil
	}
	return prefix.Masked().Addr().Next().Next().Next().Next().String()
}
