package backend_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// echo answers with what it was asked, and counts.
type echo struct{ answered int }

func (e *echo) Answer(r backend.Request) backend.Response {
	if r.URL.Path == "/panic" {
		panic("a slip")
	}
	e.answered++
	return backend.JSON(http.StatusOK, map[string]any{"url": r.URL.String(), "inner": map[string]any{"size": len(r.Body), "kept": true}})
}

func (*echo) Refuse(_ backend.Request, r scenario.Refusal) backend.Response {
	return backend.JSON(r.Status, r.Code+": "+r.Message)
}

type fixture struct {
	*backend.Proxy
	simulator *echo
	transport *http.Transport
}

func start(t *testing.T, rules ...scenario.CloudRule) fixture {
	t.Helper()
	f := fixture{simulator: &echo{}}
	var err error
	f.Proxy, err = backend.NewProxy(f.simulator, rules)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go f.Serve(listener)
	t.Cleanup(f.Close)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(f.CA()))
	f.transport = &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: listener.Addr().String()}),
		TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
	}
	return f
}

func (f fixture) try(t *testing.T, method, target, body string) (int, string, error) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body))
	require.NoError(t, err)
	response, err := f.transport.RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

func (f fixture) do(t *testing.T, method, target, body string) (int, string) {
	t.Helper()
	status, text, err := f.try(t, method, target, body)
	require.NoError(t, err)
	return status, text
}

func TestProxyEndsTLSAndRecords(t *testing.T) {
	f := start(t)
	status, answer := f.do(t, "PUT", "https://cloud.invalid/things/a?v=1", "hello")
	require.Equal(t, 200, status)
	require.Contains(t, answer, "https://cloud.invalid/things/a?v=1")
	f.do(t, "PUT", "https://cloud.invalid/blob", "\xff\x00")

	traffic := f.Traffic()
	require.Len(t, traffic, 2)
	require.Equal(t, []any{"PUT", "hello", 200, answer}, []any{traffic[0].Method, traffic[0].Request, traffic[0].Status, traffic[0].Response})
	require.Equal(t, "(2 bytes that are not text)", traffic[1].Request)
	require.Empty(t, f.Traffic())
}

func TestProxyForwardsNothing(t *testing.T) {
	reached := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy forwarded a request") })
	f := start(t)
	for _, server := range []*httptest.Server{httptest.NewServer(reached), httptest.NewTLSServer(reached)} {
		_, answer := f.do(t, "GET", server.URL+"/x", "")
		require.Contains(t, answer, server.URL)
		server.Close()
	}
}

func TestOneRunsAuthorityIsNoGoodInAnother(t *testing.T) {
	one, other := start(t), start(t)
	one.transport.TLSClientConfig = other.transport.TLSClientConfig
	_, _, err := one.try(t, "GET", "https://cloud.invalid/", "")
	require.ErrorContains(t, err, "unknown authority")
}

func TestScenarioRules(t *testing.T) {
	f := start(
		t,
		scenario.CloudRule{
			Method:       "put",
			URLContains:  "/THINGS/",
			BodyContains: "Bad",
			Step:         2,
			Refuse:       &scenario.Refusal{Status: 409, Code: "Conflict", Message: "no"},
		},
		scenario.CloudRule{Method: "GET", URLContains: "/things/", Set: map[string]any{"inner.size": "Big", "inner.kept": nil}},
	)
	f.BeginStep(1)
	status, _ := f.do(t, "PUT", "https://cloud.invalid/things/a", "bad")
	require.Equal(t, 200, status, "another step")
	f.BeginStep(2)
	status, _ = f.do(t, "PUT", "https://cloud.invalid/things/a", "good")
	require.Equal(t, 200, status, "another body")
	for _, exchange := range f.Traffic() {
		require.Empty(t, exchange.Rules)
	}

	status, answer := f.do(t, "PUT", "https://cloud.invalid/things/a", "bad")
	require.Equal(t, []any{409, `"Conflict: no"`}, []any{status, answer})
	require.Equal(t, 2, f.simulator.answered, "a refused request must change nothing")
	_, answer = f.do(t, "GET", "https://cloud.invalid/things/a", "")
	require.JSONEq(t, `{"url": "https://cloud.invalid/things/a", "inner": {"size": "Big"}}`, answer)
	for _, exchange := range f.Traffic() {
		require.True(t, exchange.Rules[0].Assumed)
	}
}

func TestAnAssumedAnswerLeavesWhatWasSent(t *testing.T) {
	f := start(t, scenario.CloudRule{
		URLContains: "/things/", Fill: map[string]any{"inner": map[string]any{"size": 9, "a.b": "added"}},
		Replace: map[string]string{"HTTPS://cloud.invalid/things/a": "Respelt"},
	})
	_, answer := f.do(t, "PUT", "https://cloud.invalid/things/a", "x")
	require.JSONEq(t, `{"url": "Respelt", "inner": {"size": 1, "kept": true, "a.b": "added"}}`, answer)
}

func TestLimitsAndSlipsAreGaps(t *testing.T) {
	for want, provoke := range map[string]func(*testing.T, fixture){
		"the simulator failed: a slip": func(t *testing.T, f fixture) { f.do(t, "GET", "https://cloud.invalid/panic", "") },
		"larger than 8 MB":             func(t *testing.T, f fixture) { f.do(t, "PUT", "https://cloud.invalid/", strings.Repeat("x", 8<<20+1)) },
		"keeps waiting": func(t *testing.T, f fixture) {
			for range 201 {
				f.do(t, "GET", "https://cloud.invalid/state", "")
			}
		},
		"64 MB of traffic": func(t *testing.T, f fixture) {
			for range 12 {
				f.do(t, "PUT", "http://cloud.invalid/", strings.Repeat("x", 8<<20))
			}
		},
		"more than 3 digits": func(t *testing.T, f fixture) { f.do(t, "GET", "https://cloud.invalid/padded", "") },
	} {
		t.Run(want, func(t *testing.T) {
			f := start(t, scenario.CloudRule{URLContains: "padded", Set: map[string]any{"list.999999999": 1}})
			provoke(t, f)
			traffic := f.Traffic()
			require.Contains(t, traffic[len(traffic)-1].Gap, want)
			for _, exchange := range traffic[:len(traffic)-1] {
				require.Empty(t, exchange.Gap)
				require.Less(t, len(exchange.Request), 200<<10)
			}
		})
	}
}
