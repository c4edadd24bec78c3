package export

import (
	"fmt"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// azurerm's suite has helpers of its own around terraform-plugin-testing.
const (
	azurerm          = "hashicorp/azurerm"
	azurermPackage   = "github.com/hashicorp/terraform-provider-azurerm/internal/"
	azurermFactories = `framework.ProtoV5ProviderFactoriesInit(context.Background(), "azurerm")`
)

// acceptanceCall returns the call of the helper that runs the steps. The helpers
// choose the providers and every option, so an upgrade cannot use them, and nor
// can a test that is not simple. ResourceTest is no use: it needs a type from the
// service's own tests, and replaces a step's plan checks.
func (w *writer) acceptanceCall(steps string, simple bool) (string, bool) {
	w.imports[azurermPackage+"acceptance"] = true
	address := scenario.BlockAddress(w.sc.Symptom.Address)
	typ, label, named := strings.Cut(strings.TrimPrefix(address, "data."), ".")
	if !named {
		label = "test"
	}
	helper := "ResourceTestSkipCheckDestroyed"
	if strings.HasPrefix(address, "data.") {
		helper, typ = "DataSourceTest", "data."+typ
	}
	w.setup = append(w.setup, fmt.Sprintf("data := acceptance.BuildTestData(t, %q, %q)", typ, label))
	if simple && w.sc.UpgradeFrom() == "" && len(w.sc.Pins) == 0 {
		return "data." + helper + "(t, []acceptance.TestStep" + steps + ")", true
	}
	w.imports["context"], w.imports[azurermPackage+"provider/framework"] = true, true
	return "", false
}

// acceptanceConfig declares a configuration as a function of the test's data. The
// resource group gets the suite's prefix and a random number, so that its
// sweepers find it and two runs do not meet.
func (w *writer) acceptanceConfig(name, text string) string {
	body := goString(text)
	if group := w.renamableGroup(); group != "" && strings.Contains(text, group) {
		w.imports["fmt"] = true
		text = strings.ReplaceAll(strings.ReplaceAll(text, "%", "%%"), group, `"acctestRG-%[1]d"`)
		body = "fmt.Sprintf(" + goString(text) + ", data.RandomInteger)"
	}
	return "func " + name + "(data acceptance.TestData) string {\nreturn " + body + "\n}"
}

// renamableGroup returns the quoted name of the first step's resource group,
// unless the symptom, an id or another string may depend on it.
func (w *writer) renamableGroup() string {
	config, _ := hcledit.ParseFiles(w.sc.Steps[0].Files) // They were parsed before, so this cannot fail.
	groups := config.OfType("azurerm_resource_group")
	if len(groups) != 1 || groups[0].Name != "resource" || w.sc.Symptom.ResourceType() == groups[0].Type() ||
		w.sc.Symptom.Names("resource_group_name") {
		return ""
	}
	name, ok := hcledit.StringOf(groups[0].Get("name"))
	if !ok || strings.Contains(name, "%") {
		return ""
	}
	for _, step := range w.sc.Steps {
		text := w.sc.Symptom.Assertion + fmt.Sprint(step.Imports)
		config, _ := hcledit.ParseFiles(step.Files)
		if strings.Contains(text, name) || strings.Count(config.String(), name) != 1 {
			return ""
		}
	}
	return hcledit.Quote(name)
}
