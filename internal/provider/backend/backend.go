// Package backend defines what a provider talks to during one run, and has the proxy
// that leads it there. The proxy ends TLS with a certificate authority made for one
// run, hands each request to a simulator, records it, and forwards nothing.
package backend

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/url"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Service makes the backends of one provider.
type Service interface {
	// Open returns an empty backend for one run.
	Open(context.Context, Machine, scenario.Scenario) (Backend, error)
	// Fresh reports whether a stored run would get the same answers today.
	Fresh(record.Run) bool
}

// Machine is what a backend that is a program of its own needs. A toolchain is one.
type Machine interface {
	Program(ctx context.Context, condaPackage, binary string) (string, error)
	Launcher(context.Context) (*sandbox.Launcher, error)
}

// Backend is one run's own cloud. It lives outside the run's sandbox. An embedded
// Proxy supplies all methods but Setup and Change.
type Backend interface {
	Setup() Setup
	// Change carries out a cloud step on the object with that id. Its error stops the run.
	Change(id string, change scenario.CloudChange) error
	// CA returns the PEM certificate that providers are to trust.
	CA() []byte
	// Serve answers the connections that providers make to their proxy, until the listener is closed.
	Serve(net.Listener)
	// BeginStep announces a step, counted from 1.
	BeginStep(step int)
	// Traffic is called after each command, and returns its exchanges. The runner sets their Phase.
	Traffic() []record.Exchange
	// Idle reports whether a provider that sleeps may be woken early, as the backend has nothing to add.
	Idle() bool
	// Close drops the connections that are still open.
	Close()
}

// Setup is what a provider needs to log in, besides the proxy's address and certificate.
type Setup struct {
	// Port is where a real server answers on the run's loopback. With none, the backend is the provider's proxy.
	Port int
	// Env holds NAME=value pairs.
	Env []string
	// Home holds files by their paths below the home folder.
	Home map[string][]byte
}

// Copyable is a Backend that can be kept as it is now.
type Copyable interface {
	// Snapshot returns a function whose backends each start from the present state.
	Snapshot() func(scenario.Scenario) (Backend, error)
}

// Reviewer is a Backend with gaps that show only in a finished step.
type Reviewer interface {
	Review(*record.Step)
}

// Simulator answers the requests that reach a Proxy. The proxy makes one call to it at a time.
type Simulator interface {
	// Answer serves a request.
	Answer(Request) Response
	// Refuse words an error as this cloud would, in a way that is not retried.
	Refuse(Request, scenario.Refusal) Response
}

// Request is what a provider asked.
type Request struct {
	Method string
	// URL is absolute.
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Response is a simulator's answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Rules are those that shaped the answer.
	Rules []record.Rule
	// Gap says why the simulator does not know the answer. It makes the run untestable.
	Gap string
}

// JSON returns a response with a JSON body.
func JSON(status int, body any) Response {
	text, err := json.Marshal(body)
	if err != nil {
		return Response{Status: http.StatusBadRequest, Header: http.Header{}, Gap: "the answer is not JSON: " + err.Error()}
	}
	return Response{Status: status, Header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}, Body: text}
}
