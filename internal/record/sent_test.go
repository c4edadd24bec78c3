package record_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const groupID = "/subscriptions/s/resourceGroups/g"

func sent(method, path, body string) record.Exchange {
	return record.Exchange{Method: method, URL: "https://management.azure.com" + groupID + path, Request: body, Status: 200}
}

func TestSentDiff(t *testing.T) {
	before := record.Step{Traffic: []record.Exchange{
		sent("PUT", "/providers/N.S/things/a?api-version=1", `{"tags":{"x":"1"},"properties":{}}`),
		sent("PUT", "/providers/N.S/roles/11111111-1111-1111-1111-111111111111", `{"b":1,"a":2}`),
		sent("PUT", "/providers/N.S/things/moved", `{}`),
		sent("DELETE", "/providers/N.S/things/old", ""),
		sent("GET", "/providers/N.S/things/read", ""),
	}}
	after := record.Step{Traffic: []record.Exchange{
		sent("PUT", "/providers/N.S/roles/22222222-2222-2222-2222-222222222222", `{"a":2, "b":1}`),
		sent("PUT", "/providers/n.s/Things/a?api-version=2", `{"tags":{"x":"1"},"properties":{"intent":{"sizes":[]}}}`),
		sent("POST", "/providers/N.S/things/a/listKeys", ""),
		sent("PATCH", "/providers/N.S/things/moved", `{}`),
		sent("POST", "/providers/N.S/things/a/restart", ""),
	}}
	d := record.SentDiff(before, after)
	require.Len(t, d, 4)
	require.Equal(t, []record.FieldChange{{Path: "properties.intent.sizes", After: "[]"}}, d[0].Fields)
	require.Equal(t, []string{"PUT", "PATCH"}, []string{d[1].Before.Method, d[1].After.Method})
	require.Nil(t, d[2].Before)
	require.Equal(t, "N.S/things/a/restart", d[2].Either().Target())
	require.Nil(t, d[3].After)
	require.Empty(t, record.SentDiff(after, after))
}

func TestAnUpdateMaskIsPartOfWhatIsSent(t *testing.T) {
	with := func(mask string) record.Step {
		return record.Step{Traffic: []record.Exchange{sent("PATCH", "/things/a?updateMask="+mask, "{}")}}
	}
	require.Empty(t, record.SentDiff(with("a,b"), with("b,a")))
	require.Equal(t, []record.FieldChange{{Path: "?updateMask", Before: `"a"`, After: `"a,b"`}},
		record.SentDiff(with("a"), with("b,a"))[0].Fields)
}

func TestBodyDiff(t *testing.T) {
	require.Equal(t, []record.FieldChange{{Path: "n", Before: "9007199254740993", After: "9007199254740992"}},
		record.BodyDiff(`{"n":9007199254740993}`, `{"n":9007199254740992}`))
	require.Equal(t, []record.FieldChange{{Path: "list.1", Before: `"b"`}, {Path: "x", After: "null"}},
		record.BodyDiff(`{"list":["a","b"]}`, `{"list":["a"],"x":null}`))
	require.Equal(t, []record.FieldChange{{Before: "<a/>", After: "<b/>"}}, record.BodyDiff("<a/>", "<b/>"))
}

func TestNamedRequest(t *testing.T) {
	const server, rule = "/providers/N.S/flexibleServers/db", "/providers/N.S/flexibleServers/db/firewallRules/r"
	run := record.Run{Steps: []record.Step{
		{Traffic: []record.Exchange{sent("PUT", "", "{}"), sent("GET", server, ""), sent("PUT", server, `{"v":13}`), sent("PUT", rule, "{}")}},
		{
			Traffic: []record.Exchange{sent("PATCH", server, `{"v":14}`), sent("DELETE", rule, ""), sent("PUT", "/providers/N.S/odd/x", "{}")},
			State: json.RawMessage(
				`{"resources":[{"type":"p_unlike","instances":[{"attributes":{"id":"` + groupID + `/providers/N.S/odd/x"}}]}]}`,
			),
		},
	}}
	for _, c := range []struct {
		text, resource, method, target string
		step                           int
	}{
		{"creating Flexible Server (Resource Group Name: \"g\"): performing Create: no update", "", "PUT", "N.S/flexibleServers/db", 1},
		{"updating Flexible Server: refused", "", "PATCH", "N.S/flexibleServers/db", 2},
		{"retrieving Flexible Server: refused", "", "GET", "N.S/flexibleServers/db", 1},
		{"deleting Firewall Rule: refused", "", "DELETE", "N.S/flexibleServers/db/firewallRules/r", 2},
		{"creating Something Else: refused", "p_unlike", "PUT", "N.S/odd/x", 2},
	} {
		named, ok := run.Named(c.text, c.resource)
		require.True(t, ok, c.text)
		require.Equal(t, []any{c.method, c.target, c.step}, []any{named.Method, named.Target(), named.Step}, c.text)
	}
	_, ok := run.Named("creating Gadget (Resource Group Name: \"g\"): refused", "p_gadget")
	require.False(t, ok)

	named, _ := run.Named("creating Flexible Server", "")
	other := record.Run{
		Provider: record.Build{Version: "2.0.0"},
		Steps:    []record.Step{{Traffic: []record.Exchange{sent("PUT", server, `{"v":13,"zone":""}`)}}},
	}
	require.Contains(t, named.Explain(run, other), `Version 2.0.0 sends it differently: adds zone = "".`)
}

func TestQuotedRefusal(t *testing.T) {
	for text, want := range map[string]scenario.Refusal{
		`StatusCode=409 -- Original Error: Status=<nil> Code="NotAllowed" Message="Not \"now\"."`: {Status: 409, Code: "NotAllowed",
			Message: `Not "now".`},
		`StatusCode=0 -- Original Error: Code="OutOfRange" Message="In: []."`: {Status: 400, Code: "OutOfRange",
			Message: "In: []."},
		"unexpected status 403 (403 Forbidden) with error: Denied: No access.\nmore": {Status: 403, Code: "Denied",
			Message: "No access."},
		`unexpected status 400 with response: {"error":{"code":"Bad","message":"Wrong."}}`: {Status: 400, Code: "Bad",
			Message: "Wrong."},
		"polling failed: the Azure API returned the following error:\n\nCode: \"Busy\"\nMessage: \"Later.\"": {Status: 400, Code: "Busy",
			Message: "Later."},
	} {
		got, ok := record.QuotedRefusal(text)
		require.True(t, ok, text)
		require.Equal(t, want, got)
	}
	_, ok := record.QuotedRefusal("expected threshold to be in the range (1 - 30), got 404")
	require.False(t, ok)
}

func FuzzSent(f *testing.F) {
	f.Add(`{"a":[1,{}]}`, `Code="x" Message="y"`)
	f.Fuzz(func(t *testing.T, a, b string) {
		require.Empty(t, record.BodyDiff(a, a))
		require.Len(t, record.BodyDiff(a, b), len(record.BodyDiff(b, a)))
		refusal, _ := record.QuotedRefusal(b)
		require.GreaterOrEqual(t, refusal.Status, 400)
		record.Run{Steps: []record.Step{{Traffic: []record.Exchange{{Method: "PUT", URL: a}}}}}.Named(b, "")
	})
}

func TestTheOrderOfObjectsIsNoDifference(t *testing.T) {
	before := `{"settings":[{"n":"a"},{"n":"b","v":1},{"n":"c"}],"zones":[1,2]}`
	require.Empty(t, record.BodyDiff(before, `{"settings":[{"n":"c"},{"n":"a"},{"n":"b","v":1}],"zones":[1,2]}`))
	require.Equal(t, []record.FieldChange{
		{Path: "settings.1.v", Before: "1", After: "2"},
		{Path: "zones.0", Before: "1", After: "2"}, {Path: "zones.1", Before: "2", After: "1"},
	},
		record.BodyDiff(before, `{"settings":[{"n":"b","v":2},{"n":"c"},{"n":"a"}],"zones":[2,1]}`))
}
