package tfoutput_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// debugLog has two requests whose answers cross, one of them in chunks, and an answer that is cut short and has no request.
const debugLog = `[DEBUG] AzureRM Request:
PUT /a HTTP/1.1
Host: cloud.invalid

{"a":1}
[DEBUG] AzureRM Request:
GET /b?v=1 HTTP/1.1
Host: cloud.invalid

[DEBUG] AzureRM Response for https://cloud.invalid/b?v=1:
HTTP/1.1 404 Not Found
Transfer-Encoding: chunked

5
{"b":
2
2}
0

[DEBUG] AzureRM Response for https://cloud.invalid/a:
HTTP/2.0 200 OK

{
  "a": 1
}: timestamp=2024-01-01T00:00:00.000Z
[DEBUG] AzureRM Response for https://cloud.invalid/c:
HTTP/2.0 200 OK

{"c":`

func TestTrafficInADebugLog(t *testing.T) {
	const prefix = "2024-01-01T00:00:00.000Z [DEBUG] provider.terraform-provider-azurerm_v4.0.0_x5: "
	for _, log := range []string{debugLog, prefix + strings.ReplaceAll(debugLog, "\n", "\r\n"+prefix)} {
		require.Equal(t, []record.Exchange{
			{Method: "GET", URL: "https://cloud.invalid/b?v=1", Status: 404, Response: `{"b":2}`},
			{Method: "PUT", URL: "https://cloud.invalid/a", Request: `{"a":1}`, Status: 200, Response: "{\n  \"a\": 1\n}"},
			{URL: "https://cloud.invalid/c", Status: 200},
		}, tfoutput.Traffic(log))
	}
}

func FuzzTraffic(f *testing.F) {
	f.Add(debugLog)
	f.Fuzz(func(t *testing.T, log string) {
		for _, e := range tfoutput.Traffic(log) {
			require.NotEmpty(t, e.URL)
		}
	})
}
