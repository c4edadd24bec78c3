package runner

import (
	"context"
	"encoding/json"
	"net"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// simulator is one run's own, empty cloud. It lives outside the sandbox.
type simulator interface {
	// Env returns the NAME=value pairs that lead a provider to the simulator,
	// given the proxy's URL and the CA's file as they are inside the sandbox.
	Env(proxyURL, caFile string) []string
	// CA returns the PEM certificate that providers are to trust.
	CA() []byte
	// Serve answers the connections made to the proxy's URL. It has a goroutine
	// of its own, and returns when the listener is closed.
	Serve(net.Listener)
	// BeginStep announces a step, counted from 1.
	BeginStep(step int)
	// Traffic returns the exchanges since the last call. The runner sets their Phase.
	Traffic() []record.Exchange
	// Idle reports whether a provider that sleeps may be woken early, as the simulator has nothing to add.
	Idle() bool
	// Change carries out a cloud step, given the state file. Its error stops the run.
	Change(state json.RawMessage, change scenario.CloudChange) error
	// Close drops the connections that are still open.
	Close()
}

// hosted is a simulator that is a program, and so needs a sandbox of its own.
type hosted interface {
	// start is called once, before the first step. Close follows even if it fails.
	start(context.Context, *workspace) error
}

// copyable is a simulator whose cloud can be kept as it is now.
type copyable interface {
	// snapshot returns an opener of clouds that each start from here.
	snapshot() opener
}

// opener makes one run's cloud.
type opener = func(scenario.Scenario) (simulator, error)

// reviewer is a simulator with gaps that show only in a finished step.
type reviewer interface {
	review(*record.Step)
}

// simulators opens a cloud for each provider that has one, by "namespace/name".
// A simulator's own file adds its entry.
var simulators = map[string]opener{}

// Simulated reports whether the provider runs against a simulated cloud.
func Simulated(provider string) bool { return simulators[provider] != nil }
