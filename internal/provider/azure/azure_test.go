package azure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func withRule(t *testing.T, on, effect string) rules.Book {
	t.Helper()
	own, err := rules.Parse("own.hcl", []byte("rule \"own\" {\nsource = \"a test\"\non = \""+on+"\"\n"+effect+"\n}"))
	require.NoError(t, err)
	return append(slices.Clone(builtin(t)), own...)
}

func TestARunStaysFreshUntilARuleMayTouchIt(t *testing.T) {
	const target = "~Batch/batchAccounts/a"
	recorded := func(book rules.Book) record.Run {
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
		`children = { "more/x" = {} }`:          "levels deep",
		`refuse = { status = 99, code = "No" }`: "not an HTTP status",
	} {
		require.Contains(t, newTenant(withRule(t, "Microsoft.Batch/**", effect)).send("PUT", "~Batch/batchAccounts/a", "{}").Gap, want)
	}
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
