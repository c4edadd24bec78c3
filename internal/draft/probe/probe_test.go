package probe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func survey(t *testing.T, provider, resourceType, argument string, versions ...string) probe.Survey {
	t.Helper()
	opts := lab.Options{Versions: lab.Selection{List: versions}}
	bench := reproduce.New(runnertest.Runner(t)).Bench(conclude.Case{Report: report.Report{Provider: provider}}, opts)
	found, err := probe.Resource(t.Context(), bench, resourceType, argument)
	require.NoError(t, err)
	return found
}

func TestARemovalThatIsIgnoredIsFoundWithNoReport(t *testing.T) {
	t.Parallel()
	found := survey(t, "hashicorp/azurerm", "azurerm_network_interface", "dns_servers", "3.62.1", "4.74.0")
	require.Len(t, found.Findings, 1, "%+v", found.Findings)
	f := found.Findings[0]
	assert.Equal(t, []any{"dns_servers", "remove", scenario.IgnoredChange}, []any{f.Argument, f.Probe, f.Symptom.Kind})
	assert.Equal(t, "4.74.0", f.Versions.Boundaries().FixedIn)
	text, err := json.Marshal(f.Scenario)
	require.NoError(t, err)
	_, err = scenario.Parse(text)
	assert.NoError(t, err, "a finding is a plain scenario")
}

func TestASwitchIsRemovedFromBothOfItsValues(t *testing.T) {
	t.Parallel()
	found := survey(t, "hashicorp/azurerm", "azurerm_log_analytics_workspace", "local_authentication_enabled", "4.65.0", "4.74.0")
	require.Len(t, found.Findings, 1, "%+v", found.Findings)
	assert.Equal(t, []string{"remove", "4.74.0"}, []string{found.Findings[0].Probe, found.Findings[0].Versions.Boundaries().FixedIn})
}

func TestABlockThatDriftsAnywayIsNoFaultOfItsArgument(t *testing.T) {
	rules := t.TempDir()
	t.Setenv("REPRODESK_RULES_DIR", rules)
	require.NoError(t, os.WriteFile(filepath.Join(rules, "forget.hcl"), []byte(`rule "forget" {
		source = "A simulator that is wrong"
		on     = "Microsoft.EventHub/namespaces/*/eventhubs/*"
		remove = ["properties.captureDescription"]
	}`), 0o600))
	found := survey(t, "hashicorp/azurerm", "azurerm_eventhub", "capture_description.skip_empty_archives", "4.74.0")
	assert.Positive(t, found.Tried)
	for _, f := range found.Findings {
		assert.NotEqual(t, "create", f.Probe, f.Sentence)
	}
}

func TestAHealthyArgumentHasNoFindings(t *testing.T) {
	t.Parallel()
	found := survey(t, "hashicorp/random", "random_pet", "length", "3.6.0")
	assert.Empty(t, found.Findings)
	assert.Empty(t, found.Unprobed)
	assert.Greater(t, found.Tried, 2)
}
