package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const refusedByAzure = "# An IP group cannot be created\n\n### AzureRM Provider Version\n\n4.74.0\n\n```hcl\n" + `
resource "azurerm_resource_group" "a" {
  name     = "a"
  location = "westeurope"
}

resource "azurerm_ip_group" "a" {
  name                = "offices"
  location            = azurerm_resource_group.a.location
  resource_group_name = azurerm_resource_group.a.name
}
` + "```\n\n```\n" + `Error: creating IP Group (Subscription: "0"
Resource Group Name: "a"
Ip Group Name: "offices"): performing CreateOrUpdate: unexpected status 400 (400 Bad Request) ` +
	`with error: EmptyGroup: <b>An IP group</b> needs an address.

  with azurerm_ip_group.a,
` + "```\n"

func TestAMaintainerAssumesTheCloudsAnswer(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	build, err := runnertest.Toolchain(t).Provider(t.Context(), record.Tofu, "hashicorp/azurerm", "4.74.0")
	require.NoError(t, err)
	d.serve(build, "hashicorp/azurerm/4.74.0/terraform-provider-azurerm")
	th, err := thread.Parse([]byte(refusedByAzure))
	require.NoError(t, err)
	_, err = ingest.Import(t.Context(), d.store, th, ingest.Options{Public: true})
	require.NoError(t, err)

	require.EqualValues(t, "inconclusive", d.settled().Outcome)
	page := d.get("/issues/1").text()
	for _, want := range []string{
		"Requests", "The request that the pasted error names", "PUT Microsoft.Network/ipGroups/offices in step 1", "generic microsoft.network",
	} {
		require.Contains(t, page, want)
	}

	t.Log("the form knows the error, and a slip in it loses nothing")
	const path = "/issues/1/cloud"
	form := d.get(path)
	require.Equal(t, "EmptyGroup", form.form(t, path).Get("code"))
	refused := d.submit(form, path, "status", "200", "body", "ipAddresses")
	require.Equal(t, http.StatusUnprocessableEntity, refused.StatusCode)
	require.Equal(t, "ipAddresses", refused.form(t, path).Get("body"))
	require.Contains(t, d.submit(form, path, "do", "answer", "set", "a.b = unquoted").text(), "Line 1 of the fields")

	d.submit(form, path)
	require.EqualValues(t, "inconclusive", d.settled().Outcome, "the answer alone would make the error on any version")
	d.submit(d.get("/issues/1"), "/issues/1/caveats/2/lift")
	require.EqualValues(t, "reproduced", d.settled().Outcome)
	issue := d.get("/issues/1")
	require.Contains(t, issue.text(), "assumes the reported response")
	require.NotContains(t, issue.body, "<b>An IP group</b>")
	require.Equal(t, http.StatusConflict, d.submit(form, path).StatusCode, "the form is of the revision before")

	t.Log("a cloud step at the end comes with a plan")
	d.submit(d.get(path), path, "do", "step", "address", "azurerm_ip_group.a", "step", "1", "set", `tags.owner = "portal"`)
	bug := d.settled()
	revision, err := d.store.LoadRevision(t.Context(), bug.ID, bug.Revision)
	require.NoError(t, err)
	steps := revision.Scenario.Steps
	require.Equal(t, []scenario.Action{scenario.Apply, scenario.Cloud, scenario.Plan}, []scenario.Action{
		steps[0].Action, steps[1].Action, steps[2].Action,
	})
	require.EqualValues(t, map[string]any{"tags.owner": "portal"}, steps[1].Cloud.Set)
}
