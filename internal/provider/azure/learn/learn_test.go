package learn_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
	"github.com/reprodesk/reprodesk/internal/record"
)

const widgets = "/subscriptions/5f3c2a1e-9b7d-4c6a-8e2f-0a1b2c3d4e5f/resourceGroups/acmecorp/providers/Microsoft.Unheard/widgets/"

// put is a write and Azure's answer, in which NAME and ID stand for the widget's own.
func put(name, version, sent string, status int, answer string) record.Exchange {
	return record.Exchange{
		Method: "PUT", URL: "https://management.azure.com" + widgets + name + "?api-version=" + version, Request: sent, Status: status,
		Response: strings.NewReplacer("NAME", name, `"ID"`, `"id":"`+widgets+name+`","name":"`+name+`","type":"Microsoft.Unheard/widgets"`).
			Replace(answer),
	}
}

// teach learns from one recording for each exchange, and returns the rules with their text.
func teach(t *testing.T, least int, traffic ...record.Exchange) (rulebook.Book, string) {
	t.Helper()
	var recordings []learn.Recording
	for _, e := range traffic {
		recordings = append(recordings, learn.Replay(nil, "a.log", []record.Exchange{e}))
	}
	text := strings.Join(slices.Collect(maps.Values(learn.Rules(recordings, least))), "")
	book, err := rules.Language.Parse("learned.hcl", []byte(text))
	require.NoError(t, err, text)
	return book, text
}

func wrong(book rulebook.Book, e record.Exchange) []string {
	return new(learn.Score).Add(learn.Replay(book, "", []record.Exchange{e}).Samples[0])
}

func TestOneRecordingTeachesAnotherObject(t *testing.T) {
	widget := func(name, region, title, sku string) record.Exchange {
		return put(name, "2024-01-01",
			`{"location":"`+region+`","sku":{"name":"`+sku+`"},"properties":{"adminPassword":"p-`+name+`","protocol":"tcp","zones":["2","1"],`+
				`"parts":[{"name":"x"}],"label":""}}`, 200,
			`{"ID","location":"`+title+`","sku":{"name":"`+sku+`","tier":"`+sku+`"},"properties":{"protocol":"Tcp","zones":["1","2"],`+
				`"parts":[{"name":"x","size":3}],"limits":{"on":true},"host":"https://NAME.widgets.azure.net/","guid":"`+widgets[15:51]+`"}}`)
	}
	unseen := widget("second", "eastus", "East US", "Large")
	require.NotEmpty(t, wrong(nil, unseen))
	book, text := teach(t, 1, widget("first", "westeurope", "West Europe", "Small"), widget("third", "westus", "West US", "Medium"))
	require.Empty(t, wrong(book, unseen), text)
	require.Contains(t, text, "Seen in a.log: each fact in at least 2 writes of 2 recordings, on API version 2024-01-01")
}

func TestAFieldMayDependOnTheVersionOrAnotherField(t *testing.T) {
	widget := func(i int, version, kind string) record.Exchange {
		added := map[string]string{"Fast": `"speed":9`, "Slow": `"speed":1`}[kind] + map[string]string{"2024-01-01": `,"new":true`}[version]
		return put(fmt.Sprint("widget", i), version, `{"kind":"`+kind+`"}`, 200, `{"ID","kind":"`+kind+`","properties":{`+added+`}}`)
	}
	var all []record.Exchange
	for i := range 8 {
		all = append(all, widget(i, []string{"2020-01-01", "2024-01-01"}[i%2], []string{"Fast", "Slow"}[i/4]))
	}
	book, text := teach(t, 2, all...)
	for _, e := range all {
		require.Empty(t, wrong(book, e), text)
	}
}

func TestNobodysValuesAreLearned(t *testing.T) {
	private := []string{
		"5f3c2a1e-9b7d-4c6a-8e2f-0a1b2c3d4e5f", "acmecorp", "jane@acme.example", "Jane Doe", "hunter", "acme.onmicrosoft.com", "52.1.2.3",
		"Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MA==", "acmestore", "our own words", "jdoe", "costcentre", "00:50:56:95:68:4b",
	}
	_, text := teach(t, 1, put("secretproject", "2024-01-01", `{"properties":{"note":"our own words"}}`, 200, fmt.Sprintf(`{"ID",
		"properties":{"note":"our own words","tenantId":%q,"group":%q,"contact":%q,"approver":%q,"password":%q,"home":%q,"address":%q,
		"blob":%q,"store":"https://%s.blob.core.windows.net/","copy":[%q],"createdBy":{"name":%q},"host":"NAME.azure.net","state":"Ready",
		"mac":"00:50:56:95:68:4b"},
		"tags":{%q:"x"}}`, private[0], private[1], private[2], private[3], private[4], private[5], private[6], private[7], private[8],
		private[9], private[10], private[11])))
	require.Contains(t, text, `"Ready"`)
	for _, value := range append(private, "secretproject") {
		require.NotContains(t, text, value)
	}
}

func TestWhatOnlyAzureSetsIsKeptWithStandIns(t *testing.T) {
	widget := func(name, sent, limit string) record.Exchange {
		return put(name, "1", `{"properties":{`+sent+`}}`, 200, `{"ID","properties":{"home":"a.acme.example","v6":"2603:1020::4d,2603::1",`+
			`"plan":"plan-x`+limit+`",`+
			`"flags":{"Microsoft.Widgets.Tls":"False"},"limits":[{"path":"billing/*","host":"`+name+`.acme.example","count":`+limit+`}]}}`)
	}
	book, text := teach(t, 2, widget("first", "", "5"), widget("second", "", "7"), widget("third", `"home":"a.acme.example"`, "9"))
	require.NotContains(t, text, "acme")
	require.NotContains(t, text, "2603")
	answer := learn.Replay(book, "", []record.Exchange{widget("other", "", "5")}).Samples[0].Answer
	require.JSONEq(t, `{"v6":"2001:db8::1","plan":"simulated","flags":{"Microsoft.Widgets.Tls":"False"},`+
		`"limits":[{"path":"billing/*","host":"simulated","count":5}]}`, tree.JSON(answer["properties"]))
}

func TestWeakEvidenceRewritesNothing(t *testing.T) {
	sent := func(mode string) string { return `{"properties":{"mode":"` + mode + `","size":0}}` }
	dropped := put("first", "2024-01-01", sent("Regular"), 200, `{"ID","properties":{"size":1}}`)
	book, text := teach(t, 1, dropped)
	require.Empty(t, wrong(book, put("other", "2024-01-01", sent("Spot"), 200, `{"ID","properties":{"mode":"Spot","size":0}}`)), text)

	kept := put("second", "2024-01-01", sent("Regular"), 200, `{"ID","properties":{"mode":"Regular","size":0}}`)
	book, text = teach(t, 1, dropped, kept)
	require.Empty(t, wrong(book, kept), text)
}

func TestWhatAzureKeptOfAnEarlierWriteIsNoDefault(t *testing.T) {
	const answer = `{"ID","properties":{"mode":"Custom"}}`
	traffic := []record.Exchange{put("first", "1", `{"properties":{"mode":"Custom"}}`, 200, answer), put("first", "1", "{}", 200, answer)}
	require.NotContains(t, learn.Rules([]learn.Recording{learn.Replay(nil, "", traffic)}, 1)["microsoft.unheard"], "Custom")
}

func TestWhatIsInAnAddedObjectIsNotPutInASentOne(t *testing.T) {
	book, text := teach(t, 1, put("first", "1", `{"properties":{}}`, 200, `{"ID","properties":{"logs":{"mask":"Hide"}}}`))
	const sent = `"properties":{"logs":{"on":true}}}`
	require.Empty(t, wrong(book, put("other", "1", "{"+sent, 200, `{"ID",`+sent)), text)
}

func TestOnlyARefusalThatNamesItsCauseIsLearned(t *testing.T) {
	refused := func(code, message string) record.Exchange {
		return put("first", "2024-01-01", `{"properties":{"label":"","status":"Approved"}}`, 400,
			fmt.Sprintf(`{"error":{"code":%q,"message":%q}}`, code, message))
	}
	book, text := teach(t, 1, refused("InvalidLabel", "The label of "+widgets+"NAME is invalid."))
	require.Contains(t, text, "The label of … is invalid.")
	for sent, taken := range map[string]bool{`{"properties":{"label":""}}`: false, `{"properties":{"label":"a"}}`: true, "{}": true} {
		sample := learn.Replay(book, "", []record.Exchange{put("other", "2024-01-01", sent, 200, `{"ID"}`)}).Samples[0]
		require.Equal(t, taken, sample.Answer != nil, sent)
	}
	for _, e := range [][]record.Exchange{
		{refused("StatusNotPending", "The status is not Pending")},
		{refused("InvalidLabel", "The label is invalid in this region.")},
		{refused("InvalidLabel", "The label is invalid."), put("b", "2024-01-01", `{"properties":{"label":""}}`, 200, `{"ID"}`)},
	} {
		_, text := teach(t, 1, e...)
		require.NotContains(t, text, "refuse")
	}
}

func TestScoreAndAudit(t *testing.T) {
	book, err := rules.Language.Parse("a.hcl", []byte(`rule "r" {
		source = "recalled"
		on = "Microsoft.Unheard/widgets/*"
		defaults = { right = 1, off = 1, invented = 1 }
	}`))
	require.NoError(t, err)
	write := put("first", "2024-01-01", `{"same":1,"dropped":1}`, 201, `{"ID","properties":{"provisioningState":"Creating"}}`)
	read := put("first", "2024-01-01", "", 200, `{"ID","same":1.0,"right":1,"off":2,"missing":[],"at":"2021-02-03T04:05:06Z"}`)
	read.Method = "GET"
	recording := learn.Replay(book, "", []record.Exchange{write, read})

	var score learn.Score
	require.Len(t, score.Add(recording.Samples[0]), 4)
	require.Equal(t, learn.Score{Objects: 1, Added: 3, Returned: 2, Right: 1, Distinct: 3, DistinctReturned: 2, Changed: 1, Invented: 1},
		score)
	require.Equal(t, []learn.Check{{"r", "invented", 0, 1}, {"r", "off", 0, 1}, {"r", "right", 1, 0}},
		learn.Audit([]learn.Recording{recording}))
}

const address = "https://management.azure.com/a/b?api-version=1"

var formats = []string{
	`{"Entries":[{"RequestMethod":"PUT","RequestUri":"/a/b?api-version=1","RequestBody":"{}","StatusCode":200,"ResponseBody":{"id":"/a/b"}}]}`,
	`{"log":{"entries":[{"request":{"method":"PUT","url":"` + address + `","postData":{"text":"{}"}},` +
		`"response":{"status":200,"content":{"text":"{\"id\":\"/a/b\"}"}}}]}}`,
	`{"parameters":{"api-version":"1","body":{}},"responses":{"201":{"body":{"id":"/a/b"}}}}`,
	"interactions:\n- request: {method: PUT, uri: '" + address + "', body: '{}'}\n" +
		`  response: {status: {code: 200}, body: {string: '{"id":"/a/b"}'}}`,
	"\ufeff---\nversion: 2\ninteractions:\n- request: {method: PUT, url: '" + address + "', body: '{}'}\n" +
		`  response: {status: 200 OK, code: 200, body: '{"id":"/a/b"}'}`,
	"[DEBUG] AzureRM Request: \n\x1b[32mPUT\x1b[0m /a/b?api-version=1 HTTP/1.1\r\nHost: management.azure.com\r\n\r\n{}\n" +
		"[DEBUG] AzureRM Response for " + address + ": \nHTTP/2.0 200 OK\r\n\r\n{\"id\":\"/a/b\"}: timestamp=1\n",
}

func TestFormats(t *testing.T) {
	for _, text := range formats {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			traffic, err := learn.Read([]byte(strings.NewReplacer("\r\n", end, "\n", end).Replace(text)))
			require.NoError(t, err, text)
			require.Equal(t, []record.Exchange{{Method: "PUT", URL: address, Request: "{}", Status: 200, Response: `{"id":"/a/b"}`}}, traffic)
		}
	}
	_, err := learn.Read([]byte("Apply complete!"))
	require.ErrorIs(t, err, learn.ErrNoTraffic)
}

func FuzzRead(f *testing.F) {
	for _, text := range formats {
		f.Add(strings.ReplaceAll(text, "/a/b", widgets+"w"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		traffic, _ := learn.Read([]byte(text))
		teach(t, 1, traffic...)
	})
}
