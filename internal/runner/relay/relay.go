// Package relay stands between an engine and a provider, and trims the provider's
// schema to the resource types in use. A cloud's provider has over a thousand, and
// most of an engine command's time would go into reading them. Every other call
// passes through unread.
package relay

import (
	"context"
	"errors"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"
)

// Relay serves one provider's process. gRPC is HTTP/2 with its status in a trailer,
// and both ends go without TLS here.
type Relay struct {
	listener net.Listener
	provider net.Conn
	server   *http.Server
	client   *http.Transport
	types    map[string]bool

	mu sync.Mutex
	// schemas holds the trimmed answers by method. The provider is asked for each once.
	schemas map[string][]byte
}

// Start relays the listener's calls over the connection to a provider, and takes over both.
func Start(listener net.Listener, provider net.Conn, types map[string]bool) *Relay {
	var cleartext http.Protocols
	cleartext.SetUnencryptedHTTP2(true)
	unused := make(chan net.Conn, 1)
	unused <- provider
	r := &Relay{listener: listener, provider: provider, types: types, schemas: map[string][]byte{}}
	r.client = &http.Transport{
		Protocols: &cleartext, DisableCompression: true, MaxConnsPerHost: 1,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			select {
			case conn := <-unused:
				return conn, nil
			default:
				return nil, errors.New("the provider has gone")
			}
		},
	}
	r.server = &http.Server{
		Handler: http.HandlerFunc(r.serve), Protocols: &cleartext,
		ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
	go r.server.Serve(listener) //nolint:errcheck // Serve returns an error only once Close is called.
	return r
}

// Address is where the engine is to connect.
func (r *Relay) Address() string { return r.listener.Addr().String() }

// Close drops every connection.
func (r *Relay) Close() {
	// Each may be closed already, with its sandbox.
	_, _, _ = r.server.Close(), r.listener.Close(), r.provider.Close()
}

const (
	statusKey = "Grpc-Status"
	statusOK  = "0"
	// statusUnavailable is what an engine meets when a provider dies, and takes for that.
	statusUnavailable = "14"
)

func (r *Relay) serve(w http.ResponseWriter, call *http.Request) {
	if schema := r.remembered(call.URL.Path); schema != nil {
		w.Header().Set("Content-Type", "application/grpc")
		finish(w, schema, http.Header{statusKey: {statusOK}})
		return
	}
	onward := call.Clone(call.Context())
	onward.RequestURI, onward.URL.Scheme, onward.URL.Host = "", "http", "provider"
	answer, err := r.client.RoundTrip(onward)
	if err != nil {
		w.Header().Set("Content-Type", "application/grpc")
		maps.Copy(w.Header(), unavailable())
		return
	}
	defer answer.Body.Close()
	maps.Copy(w.Header(), answer.Header)
	if answer.Header.Get(statusKey) != "" {
		return // gRPC expects an answer with no message in a single frame, so nothing is flushed here.
	}
	var message []byte
	if fields := typeFields[call.URL.Path]; fields != nil {
		message, err = r.trimmed(call.URL.Path, answer, fields)
	} else {
		_, err = io.Copy(flushing{w}, answer.Body)
	}
	if err != nil {
		finish(w, nil, unavailable())
		return
	}
	finish(w, message, answer.Trailer)
}

// maxSchema is several times the biggest provider's.
const maxSchema = 128 << 20

func (r *Relay) trimmed(method string, answer *http.Response, fields fieldSet) ([]byte, error) {
	whole, err := io.ReadAll(http.MaxBytesReader(nil, answer.Body, maxSchema))
	if err != nil || answer.Trailer.Get(statusKey) != statusOK {
		return whole, err
	}
	schema := trim(whole, fields, r.types)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.schemas[method] = schema
	return schema, nil
}

func (r *Relay) remembered(method string) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.schemas[method]
}

func unavailable() http.Header {
	return http.Header{statusKey: {statusUnavailable}, "Grpc-Message": {"error reading from server: EOF"}}
}

func finish(w http.ResponseWriter, message []byte, trailer http.Header) {
	_, _ = flushing{w}.Write(message) // An engine that has gone needs no answer.
	for key, values := range trailer {
		w.Header()[http.TrailerPrefix+key] = values
	}
}

// flushing passes each piece of a stream on at once.
type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err == nil {
		err = http.NewResponseController(f.w).Flush()
	}
	return n, err
}
