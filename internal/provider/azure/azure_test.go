package azure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func withRule(t *testing.T, on, effect string) rulebook.Book {
	t.Helper()
	own, err := rules.Language.Parse("own.hcl", []byte("rule \"own\" {\nsource = \"a test\"\non = \""+on+"\"\n"+effect+"\n}"))
	require.NoError(t, err)
	return append(slices.Clone(builtin(t)), own...)
}

func TestARunStaysFreshUntilARuleMayTouchIt(t *testing.T) {
	const target = "~Batch/batchAccounts/a"
	recorded := func(book rulebook.Book) record.Run {
		used := newTenant(book).send("PUT", target, "{}").Rules
		return record.Run{Steps: []record.Step{{Traffic: []record.Exchange{
			{URL: address(target).String(), Rules: used},
			{URL: address(target).String(), Rules: []record.Rule{{Name: "scenario rule 1", Assumed: true}}},
		}}}}
	}
	first := withRule(t, "Microsoft.Batch/batchAccounts/*", "set = { a = 1 }")
	require.True(t, azure.Fresh(builtin(t), recorded(builtin(t))))
	require.True(t, azure.Fresh(first, recorded(first)))
	require.True(t, azure.Fresh(withRule(t, "Microsoft.Sql/servers/*", "set = { a = 1 }"), recorded(builtin(t))), "another service")
	require.False(t, azure.Fresh(first, recorded(builtin(t))), "a new rule")
	require.False(t, azure.Fresh(builtin(t), recorded(first)), "a rule that is gone")
	require.False(t, azure.Fresh(withRule(t, "Microsoft.Batch/batchAccounts/*", "set = { a = 2 }"), recorded(first)), "a changed rule")
}

func TestARuleThatFailsIsAGap(t *testing.T) {
	for effect, want := range map[string]string{
		"set = { a = self.no.such.field }":      `rule "own"`,
		`rewrites = { name = "backwards" }`:     "want a list",
		`children = { "more/x" = {} }`:          "levels deep",
		`refuse = { status = 99, code = "No" }`: "not an HTTP status",
	} {
		require.Contains(t, newTenant(withRule(t, "Microsoft.Batch/**", effect)).send("PUT", "~Batch/batchAccounts/a", "{}").Gap, want)
	}
}

func TestWhatIsAddedOrRewrittenIsNotStored(t *testing.T) {
	const target = "~Unheard/things/a"
	n := newTenant(withRule(t, "Microsoft.Unheard/things/*", `
		adds = { "sku.tier" = self.sku.name, "parts[].size" = 1, "absent.field" = 1 }
		rewrites = { secret = "hidden", location = "region title", mode = ["TCP"], "parts[].on" = { false = null }, order = "sorted" }
		fixed = ["kind"]`))
	n.play(t, "PUT "+target+` {"sku":{"name":"S"},"parts":[{"on":false},{"on":true,"size":2}],"secret":"s","location":"westus2",`+
		`"mode":"tcp","order":["b","a"],"kind":"k"}`, []string{
		`sku.tier = "S"`, `parts = [{"size":1},{"on":true,"size":2}]`, "secret = absent", "absent = absent", `location = "West US 2"`,
		`mode = "TCP"`, `order = ["a","b"]`,
	})
	n.play(t, "PATCH "+target+` {"sku":{"name":"L"},"kind":"K"}`, []string{`sku.tier = "L"`})
	n.play(t, "GET "+target+"?$expand=*", []string{`secret = "s"`})
	n.play(t, "PATCH "+target+` {"kind":"other"}`, []string{"gap"})
}

func TestGeneratedRulesParseAndApply(t *testing.T) {
	for _, entry := range builtin(t) {
		for _, rule := range entry.Packed() {
			require.Same(t, rule, builtin(t).Named(rule.Name))
		}
	}
	n := newTenant(builtin(t))
	n.play(t, "PUT ~Network/networkSecurityGroups/n?api-version=2024-01-01 {}", []string{"properties.defaultSecurityRules.# = 6"})
	n.play(t, `PUT ~ServiceFabric/managedClusters/c {"properties":{"adminPassword":"p"}}`, []string{"properties.adminPassword = absent"})
}

func TestTrustNamesTheResourcesOwnTypes(t *testing.T) {
	const state = `{"resources":[{"type":"p_ip","instances":[{"attributes":{"id":"~Network/publicIPAddresses/a"}}]}]}`
	step := record.Step{State: []byte(expand(state))}
	for _, target := range []string{"~Network/publicIPAddresses/a", "~Unheard/things/b"} {
		step.Traffic = append(step.Traffic, record.Exchange{Method: "PUT", URL: address(target).String()})
	}
	run := record.Run{Steps: []record.Step{step}}
	require.Regexp(t, `^Microsoft.Network/publicIPAddresses was learned from \d+ recordings.* \d+% .* wholly\.$`, azure.Trust(run, "p_ip"))
	require.Equal(t, "Microsoft.Unheard/things was never seen in real traffic.", azure.Trust(run, "p_failed"))
	require.Empty(t, azure.Trust(record.Run{}, "p_ip"))
}

func TestChangeBehindTheEnginesBack(t *testing.T) {
	n := newTenant(builtin(t))
	n.send("PUT", "~Storage/storageAccounts/a", `{"tags":{"kept":"1","gone":"2"}}`)
	n.send("PUT", "a.blob.core.windows.net/c?restype=container", "")
	account := expand("~Storage/storageAccounts/a")

	require.NoError(t, n.Change(account, scenario.CloudChange{Set: map[string]any{"tags.gone": nil, "tags.new": "3"}}))
	require.JSONEq(t, `{"kept":"1","new":"3"}`, gjson.GetBytes(n.send("GET", account, "").Body, "tags").Raw)

	require.NoError(t, n.Change("https://a.blob.core.windows.net/c", scenario.CloudChange{Delete: true}))
	require.Equal(t, 404, n.send("GET", "a.blob.core.windows.net/c?restype=container", "").Status)
	require.ErrorContains(t, n.Change(account+"|other", scenario.CloudChange{Address: "p_link.a", Delete: true}), "p_link.a is no object")
}

func TestACloneGoesItsOwnWay(t *testing.T) {
	const network = "~Network/virtualNetworks/v"
	first := newTenant(builtin(t))
	created := first.send("PUT", network, `{"tags":{"a":"1"},"properties":{"subnets":[{"name":"s"}]}}`)
	before := first.send("GET", network, "").Body
	second := &tenant{Simulator: first.Clone()}

	first.send("PATCH", network, `{"tags":{"a":"2"}}`)
	first.send("DELETE", network+"/subnets/s", "")
	require.JSONEq(t, string(before), string(second.send("GET", network, "").Body))
	require.Equal(t, 200, second.send("GET", strings.TrimPrefix(created.Header.Get("Location"), "https://"), "").Status)

	second.send("DELETE", group, "")
	require.Equal(t, 200, first.send("GET", network, "").Status)
}

func FuzzAnswer(f *testing.F) {
	f.Add("PUT", "~Network/virtualNetworks/v", `{"properties":{"subnets":[{"name":"s"}]}}`)
	f.Add("POST", "~Storage/storageAccounts/a/listKeys", `{"n":1e999999999}`)
	f.Add("PUT", "a.file.core.windows.net/s?comp=acl", "<a/>")
	f.Add("POST", "k.vault.azure.net/keys/k/create", `{"kty":"EC"}`)
	f.Add("GET", "/providers", "")
	f.Add("POST", "graph.microsoft.com/v1.0/groups", `{"owners@odata.bind":["x",1]}`)
	f.Fuzz(func(t *testing.T, method, target, body string) {
		n := newTenant(builtin(t))
		n.header.Set("Authorization", "Bearer x")
		n.send("PUT", "~Storage/storageAccounts/a", "{}")
		n.send("PUT", "~KeyVault/vaults/k", "{}")
		for _, method := range []string{method, "GET", "PATCH", "DELETE"} {
			require.GreaterOrEqual(t, n.send(method, target, body).Status, 200)
		}
	})
}
