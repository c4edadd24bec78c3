package runner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const (
	azurerm    = "hashicorp/azurerm"
	azureGroup = `
provider "azurerm" {
  features {}
}
resource "azurerm_resource_group" "a" {
  name     = "a"
  location = "westeurope"
}
`
)

// The two builds are of the two SDKs that azurerm has used, which log in and poll differently.
func TestAzureShowsWhatTwoVersionsSent(t *testing.T) {
	t.Parallel()
	config := azureGroup + `
resource "azurerm_proximity_placement_group" "a" {
  name                = "a"
  location            = azurerm_resource_group.a.location
  resource_group_name = azurerm_resource_group.a.name
  tags                = { round = "first" }
}`
	var edits []record.Step
	for _, version := range []string{"4.74.0", "3.42.0"} {
		run := mustRun(
			t,
			request(azurerm, version, step(scenario.Apply, config), step(scenario.Apply, strings.Replace(config, "first", "second", 1))),
		)
		requireClean(t, run)
		require.Empty(t, run.Gaps())
		require.Equal(t, record.Simulated, run.Evidence)
		require.True(t, runner.Fresh(run))
		edits = append(edits, run.Steps[1])
	}
	differences := record.SentDiff(edits[0], edits[1])
	require.Len(t, differences, 1)
	require.Contains(t, differences[0].Fields, record.FieldChange{Path: "properties.intent.vmSizes", After: "[]"})
}

func TestAzureDataPlaneAndCloudStep(t *testing.T) {
	t.Parallel()
	config := azureGroup + `
resource "azurerm_storage_account" "a" {
  name                     = "account"
  location                 = azurerm_resource_group.a.location
  resource_group_name      = azurerm_resource_group.a.name
  account_tier             = "Standard"
  account_replication_type = "LRS"
}
resource "azurerm_storage_container" "a" {
  name               = "container"
  storage_account_id = azurerm_storage_account.a.id
}
resource "azurerm_storage_blob" "a" {
  name                   = "blob"
  storage_account_name   = azurerm_storage_account.a.name
  storage_container_name = azurerm_storage_container.a.name
  type                   = "Block"
  source_content         = "text"
  metadata               = { owner = "reporter" }
}`
	behindItsBack := step(scenario.Cloud, config)
	behindItsBack.Cloud = &scenario.CloudChange{Address: "azurerm_storage_blob.a", Delete: true}
	run := mustRun(t, request(azurerm, "4.74.0", step(scenario.Apply, config), behindItsBack, step(scenario.Plan, config)))
	requireClean(t, run)
	require.Empty(t, run.Gaps())
	replan, _ := run.Steps[0].Command(record.PhaseReplan)
	require.Contains(t, replan.Output, "No changes")
	require.Contains(t, run.Steps[2].Commands[0].Output, "azurerm_storage_blob.a will be created")
}

// The provider polls a new vault for two minutes of its own clock, which is moved on.
func TestAzureVaultOutlastsItsSkippedSleeps(t *testing.T) {
	t.Parallel()
	// With no provider block, the run supplies one.
	config := azureGroup[strings.Index(azureGroup, "resource"):] + `
data "azurerm_client_config" "a" {}
resource "azurerm_key_vault" "a" {
  name                = "vault"
  location            = azurerm_resource_group.a.location
  resource_group_name = azurerm_resource_group.a.name
  tenant_id           = data.azurerm_client_config.a.tenant_id
  sku_name            = "standard"
}`
	run := mustRun(t, request(azurerm, "4.74.0", step(scenario.Apply, config)))
	requireClean(t, run)
	require.Empty(t, run.Gaps())
	require.Contains(t, run.Steps[0].Commands[2].Output, "No changes")
}

// A failed plan is repeated on a new process of the provider, which waits only two minutes of its clock for the engine.
func TestAzureErrorSurvivesTheRepeatOfAPlan(t *testing.T) {
	t.Parallel()
	run := mustRun(t, request(azurerm, "4.74.0", step(scenario.Plan, `data "azurerm_resource_group" "a" { name = "absent" }`)))
	require.Contains(t, lastFailure(t, run).Errors()[0].Summary, "was not found")
}
