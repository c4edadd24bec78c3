package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// maxAnswer bounds an answer that is held in memory outside the sandbox.
const maxAnswer = 32 << 20

// API reaches a server in its sandbox.
type API struct {
	*provider.Server
	box       *sandbox.Box
	transport *http.Transport
}

func newAPI(s *provider.Server, box *sandbox.Box) API {
	return API{Server: s, box: box, transport: &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return box.Dial(s.Port) },
		// The connection goes into the server's own sandbox, and its certificate is made there.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, MaxIdleConnsPerHost: 16,
	}}
}

func (a API) close() {
	a.box.Close()
	a.transport.CloseIdleConnections()
}

// RoundTrip sends a request to the server, whatever host it names.
func (a API) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = provider.HTTP, fmt.Sprint("127.0.0.1:", a.Port)
	if a.Protocol == provider.HTTPS {
		request.URL.Scheme = provider.HTTPS
	}
	// The transport then asks for compression by itself, and undoes it.
	request.Header.Del("Accept-Encoding")
	for name, value := range a.Headers {
		request.Header.Set(name, value)
	}
	return a.transport.RoundTrip(request)
}

// Do makes a request of our own, which is not recorded.
func (a API) Do(ctx context.Context, method, path, contentType string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://127.0.0.1"+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	return a.RoundTrip(request)
}

func (r *running) serveHTTP(listener net.Listener) {
	// A provider drops its connections when it exits, and that is not worth logging.
	server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: silent}
	context.AfterFunc(r.ctx, func() { server.Close() })
	_ = server.Serve(listener) // It returns only once the run has ended.
}

var silent = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)

func (r *running) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	target := url.URL{Scheme: provider.HTTP, Host: incoming.Host, Path: incoming.URL.Path, RawQuery: incoming.URL.RawQuery}
	request := backend.Request{Method: incoming.Method, URL: &target}
	refuse := func(gap string) {
		r.record("", request, backend.Response{Status: http.StatusBadRequest, Gap: gap})
		http.Error(w, gap, http.StatusBadRequest)
	}
	var err error
	if request.Body, err = io.ReadAll(io.LimitReader(incoming.Body, maxAnswer)); err != nil {
		return
	}
	if gap := r.Admit(request); gap != "" {
		refuse(gap)
		return
	}
	incoming.Body = io.NopCloser(bytes.NewReader(request.Body))
	proxy := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: r.API, FlushInterval: -1, ErrorLog: silent}
	proxy.ModifyResponse = func(answer *http.Response) (err error) {
		response := backend.Response{Status: answer.StatusCode}
		// A watch has no end, so it is passed on as it comes.
		if !target.Query().Has("watch") && !strings.Contains(answer.Header.Get("Content-Type"), "event-stream") {
			defer answer.Body.Close()
			response.Body, err = io.ReadAll(http.MaxBytesReader(nil, answer.Body, maxAnswer))
			answer.Body = io.NopCloser(bytes.NewReader(response.Body))
		}
		r.record(target.Path, request, response)
		return err
	}
	proxy.ErrorHandler = func(_ http.ResponseWriter, _ *http.Request, err error) {
		if incoming.Context().Err() == nil {
			refuse("the server gave no answer: " + err.Error())
		}
	}
	proxy.ServeHTTP(w, incoming)
}
