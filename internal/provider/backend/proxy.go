package backend

import (
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxConnections bounds what a stranger's program can hold open outside its
// sandbox. Providers keep a pool for each of their hundreds of clients.
const maxConnections = 1024

// Proxy is an HTTP proxy whose only destination is a Simulator.
type Proxy struct {
	simulator Simulator
	authority *authority
	assumed   []scenario.CloudRule
	// outer takes proxy requests; inner takes what comes through their tunnels.
	outer, inner *http.Server
	tunnels      *tunnels

	// answering counts the requests that are being answered.
	answering atomic.Int64

	mu       sync.Mutex
	step     int
	recorder recorder
}

// NewProxy returns a proxy to the simulator that applies a scenario's own rules.
func NewProxy(simulator Simulator, assumed []scenario.CloudRule) (*Proxy, error) {
	ca, err := newAuthority()
	if err != nil {
		return nil, fmt.Errorf("making the run's certificate authority: %w", err)
	}
	p := &Proxy{simulator: simulator, authority: ca, assumed: assumed, tunnels: newTunnels()}
	p.outer, p.inner = newServer(p.route), newServer(p.answer)
	return p, nil
}

func newServer(handler http.HandlerFunc) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		// A provider drops its connections when it exits, and that is not worth logging.
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
}

// CA returns the PEM certificate that providers are to trust.
func (p *Proxy) CA() []byte { return p.authority.pem() }

// Serve answers connections until the listener or the proxy is closed.
func (p *Proxy) Serve(listener net.Listener) {
	go func() { _ = p.inner.Serve(p.tunnels) }()
	_ = p.outer.Serve(netutil.LimitListener(listener, maxConnections))
}

// Close drops the connections that are still open.
func (p *Proxy) Close() {
	_ = p.outer.Close()
	_ = p.inner.Close()
	_ = p.tunnels.Close()
}

// BeginStep announces a step, counted from 1.
func (p *Proxy) BeginStep(step int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step = step
}

// Traffic returns the exchanges since the last call.
func (p *Proxy) Traffic() []record.Exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recorder.take()
}

// Idle reports whether the present command has made a request, and every request has its whole answer.
func (p *Proxy) Idle() bool {
	if !p.mu.TryLock() {
		return false
	}
	defer p.mu.Unlock()
	return len(p.recorder.exchanges) > 0 && p.answering.Load() == 0
}

// Exclusively runs f while no request is with the simulator.
func (p *Proxy) Exclusively(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
}

func (p *Proxy) route(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		p.answer(w, r)
		return
	}
	certificate, err := p.authority.sign(r.URL.Hostname())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	// If this write fails, so does the handshake, and the inner server closes conn.
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	// In TLS 1.3 the client ends the handshake, and an unused connection would look like a request with no answer.
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, MaxVersion: tls.VersionTLS12}
	p.tunnels.offer(tls.Server(conn, config))
}

func (p *Proxy) answer(w http.ResponseWriter, r *http.Request) {
	p.answering.Add(1)
	defer p.answering.Add(-1)
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	if err != nil {
		return
	}
	target := *r.URL
	target.Scheme, target.Host = "http", r.Host
	if r.TLS != nil {
		target.Scheme = "https"
	}
	response := p.exchange(Request{Method: r.Method, URL: &target, Header: r.Header, Body: body})
	maps.Copy(w.Header(), response.Header)
	if r.Method != http.MethodHead && response.Status != http.StatusNoContent {
		w.Header().Set("Content-Length", strconv.Itoa(len(response.Body)))
	}
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body)
	_ = http.NewResponseController(w).Flush()
}

func (p *Proxy) exchange(request Request) Response {
	p.mu.Lock()
	defer p.mu.Unlock()
	var response Response
	if reason := p.recorder.admit(request); reason != "" {
		response = p.gap(request, reason)
	} else {
		response = p.simulate(request)
	}
	p.recorder.add(request, response)
	return response
}

func (p *Proxy) simulate(request Request) (response Response) {
	// A dropped connection would be retried, or read as the provider's fault.
	defer func() {
		if failure := recover(); failure != nil {
			response = p.gap(request, fmt.Sprint("the simulator failed: ", failure))
		}
	}()
	return assume(p.assumed, p.step, p.simulator, request)
}

func (p *Proxy) gap(request Request, reason string) Response {
	response := p.simulator.Refuse(request, scenario.Refusal{Status: http.StatusBadRequest, Code: "NotSimulated", Message: reason})
	response.Gap = reason
	return response
}

// tunnels is a listener whose connections are handed to it.
type tunnels struct {
	conns chan net.Conn
	done  chan struct{}
	once  sync.Once
}

func newTunnels() *tunnels { return &tunnels{conns: make(chan net.Conn), done: make(chan struct{})} }

func (t *tunnels) offer(conn net.Conn) {
	select {
	case t.conns <- conn:
	case <-t.done:
		_ = conn.Close()
	}
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case conn := <-t.conns:
		return conn, nil
	case <-t.done:
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Addr() net.Addr { return &net.UnixAddr{Name: "tunnels", Net: "unix"} }

func (t *tunnels) Close() error {
	t.once.Do(func() { close(t.done) })
	return nil
}
