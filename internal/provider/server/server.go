// Package server gives each run a real, empty server, as a profile describes it, and records what the provider says to it.
package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"

	"golang.org/x/net/netutil"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// maxConnections bounds what a stranger's program can hold open outside its sandbox.
const maxConnections = 128

// Service makes the servers of one provider.
type Service struct {
	// Provider is the address of the profile.
	Provider string
	StandIn  *StandIn
}

// StandIn plays a part of the world that the server lacks. From its first act on, the run counts as simulated.
type StandIn struct {
	Rule record.Rule
	Run  func(ctx context.Context, api API, acted func())
}

// Open implements backend.Service.
func (s Service) Open(ctx context.Context, machine backend.Machine, sc scenario.Scenario) (backend.Backend, error) {
	server := provider.Of(s.Provider).Server.For(sc)
	api, err := take(ctx, machine, &server)
	if err != nil {
		return nil, err
	}
	r := &running{API: api, standIn: s.StandIn}
	if r.Plumbing != "" {
		r.plumbing = regexp.MustCompile(r.Plumbing) // The profile has been checked.
	}
	r.ctx, r.end = context.WithCancel(ctx)
	if s.StandIn != nil {
		go s.StandIn.Run(r.ctx, api, func() { r.acted.Store(true) })
	}
	return r, nil
}

// Fresh reports whether a stored run talked to a server of today.
func (s Service) Fresh(run record.Run) bool {
	server := provider.Of(s.Provider).Server
	return run.Server == server.Name || server.IsOlder(run.Server)
}

// running is one run's server.
type running struct {
	API
	backend.Log
	plumbing *regexp.Regexp
	standIn  *StandIn
	acted    atomic.Bool

	ctx context.Context
	end context.CancelFunc
}

func (r *running) Setup() backend.Setup {
	setup := backend.Setup{Port: r.Port, Env: pairs(r.Env), Home: map[string][]byte{}}
	for name, content := range r.Home {
		setup.Home[name] = []byte(content)
	}
	return setup
}

func (r *running) Serve(listener net.Listener) {
	listener = netutil.LimitListener(listener, maxConnections)
	if r.Protocol == provider.HTTP || r.Protocol == provider.HTTPS {
		r.serveHTTP(listener)
		return
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go r.relay(client)
	}
}

// relay passes one connection on, until either end closes it.
func (r *running) relay(client net.Conn) {
	defer client.Close()
	server, err := r.box.Dial(r.Port)
	if err != nil {
		return
	}
	defer server.Close()
	asked, answered := io.TeeReader(client, server), io.TeeReader(server, client)
	readAsked, readAnswered := func() {}, func() {}
	if r.Protocol == provider.Postgres {
		readAsked, readAnswered = r.recordSQL(asked, answered)
	}
	go func() {
		readAsked()
		_, _ = io.Copy(io.Discard, asked) // An error only means that the connection has ended.
		server.Close()
	}()
	readAnswered()
	_, _ = io.Copy(io.Discard, answered)
}

// record keeps an exchange, unless its path or statement is plumbing.
func (r *running) record(subject string, request backend.Request, response backend.Response) {
	for words, gap := range r.Gaps {
		if response.Status >= http.StatusBadRequest && strings.Contains(string(response.Body), words) {
			response.Gap = gap
		}
	}
	if r.acted.Load() {
		response.Rules = []record.Rule{r.standIn.Rule}
	}
	if response.Gap != "" || r.plumbing == nil || !r.plumbing.MatchString(subject) {
		r.Add(request, response)
	}
}

func (*running) Change(string, scenario.CloudChange) error {
	return errors.New(`a real server is changed by a step with "outside": true`)
}

func (*running) CA() []byte { return nil }

func (*running) BeginStep(int) {}

// Idle is never true: a real server works while the provider sleeps.
func (*running) Idle() bool { return false }

func (r *running) Close() {
	r.end()
	r.close()
}
