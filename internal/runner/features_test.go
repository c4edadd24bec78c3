package runner_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const groupID = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/a"

// featureCases each end with a step that uses the feature, and whose output then shows want.
var featureCases = map[record.Feature]struct {
	provider, version string
	configs           []string
	query, want       string
}{
	record.MovedBlocks: {random, "3.7.2", []string{pet, `
resource "random_pet" "b" {}
moved {
  from = random_pet.a
  to   = random_pet.b
}`}, "", "has moved to random_pet.b"},
	record.RemovedBlocks: {random, "3.7.2", []string{pet, `
removed {
  from = random_pet.a
  lifecycle { destroy = false }
}`}, "", "will not be destroyed"},
	record.ImportBlocks: {random, "3.7.2", []string{`
resource "random_uuid" "a" {}
import {
  to = random_uuid.a
  id = "aabbccdd-eeff-0011-2233-445566778899"
}`}, "", "1 imported"},
	record.ProviderFunctions: {azurerm, "4.74.0", []string{`
output "group" { value = provider::azurerm::parse_resource_id("` + groupID + `").resource_type }`}, "", "resourceGroups"},
	record.EphemeralResources: {random, "3.7.2", []string{pet + `
ephemeral "random_password" "a" { length = 8 }
resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition     = length(ephemeral.random_password.a.result) == 8
      error_message = "It is short."
    }
  }
}`}, "", "ephemeral.random_password.a: Opening"},
	record.WriteOnlyArguments: {azurerm, "4.74.0", []string{azureGroup + `
resource "azurerm_mssql_server" "a" {
  name                                    = "server"
  location                                = azurerm_resource_group.a.location
  resource_group_name                     = azurerm_resource_group.a.name
  version                                 = "12.0"
  administrator_login                     = "boss"
  administrator_login_password_wo         = "Not-a-real-1"
  administrator_login_password_wo_version = 1
}`}, "", "(write-only attribute)"},
	record.ResourceIdentity: {azurerm, "4.74.0", []string{azureGroup, `
removed {
  from = azurerm_resource_group.a
  lifecycle { destroy = false }
}`, azureGroup + `
import {
  to       = azurerm_resource_group.a
  identity = { subscription_id = "00000000-0000-0000-0000-000000000001", name = "a" }
}`}, "", "1 imported"},
	record.Actions: {azurerm, "4.74.0", []string{azureGroup + `
action "azurerm_virtual_machine_power" "a" {
  config {
    virtual_machine_id = "${azurerm_resource_group.a.id}/providers/Microsoft.Compute/virtualMachines/absent"
    power_action       = "restart"
  }
}
resource "terraform_data" "a" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.azurerm_virtual_machine_power.a]
    }
  }
}`}, "", "Microsoft.Compute/virtualMachines/absent' was not found"},
	record.ListResources: {azurerm, "4.74.0", []string{azureGroup}, `list "azurerm_resource_group" "all" { provider = azurerm }`,
		"list.azurerm_resource_group.all"},
}

// Terraform 1.5.7 has few of the features. Set REPRODESK_TERRAFORM_VERSION to 1.14 or newer to try them all.
func TestEngineFeatures(t *testing.T) {
	t.Parallel()
	for _, engine := range []record.Engine{record.Tofu, record.Terraform} {
		build, err := runnertest.Runner(t).Engine(t.Context(), engine)
		require.NoError(t, err)
		for feature, c := range featureCases {
			has := engine.Has(feature, build.Version)
			if !has && c.query == "" {
				continue
			}
			t.Run(build.Title()+" "+string(feature), func(t *testing.T) {
				t.Parallel()
				req := request(c.provider, c.version)
				req.Engine = engine
				for _, config := range c.configs {
					req.Scenario.Steps = append(req.Scenario.Steps, step(scenario.Apply, config))
				}
				if c.query != "" {
					req.Scenario.Steps[0].Files["main.tfquery.hcl"] = c.query
				}
				run, err := runnertest.Runner(t).Run(t.Context(), req)
				require.NoError(t, err)
				if !has {
					require.Contains(t, run.Stopped, "has list blocks")
					return
				}
				requireShows(t, run, len(c.configs), c.want, feature == record.Actions)
			})
		}
	}
}

func requireShows(t *testing.T, run record.Run, steps int, want string, mayFail bool) {
	t.Helper()
	require.Empty(t, run.Stopped)
	if !mayFail {
		requireClean(t, run)
	}
	require.Len(t, run.Steps, steps)
	var output string
	for _, command := range run.Steps[steps-1].Commands {
		output += command.Output
		changes, err := command.Changes()
		require.NoError(t, err)
		if command.Phase == record.PhaseReplan {
			require.Empty(t, changes, cmp.Or(gjson.GetBytes(command.Plan, "resource_changes").Raw, command.Output))
		}
	}
	require.Contains(t, output, want)
}
