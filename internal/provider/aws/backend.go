package aws

import (
	"context"
	"errors"
	"net"
	"slices"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Service gives each run a moto server of its own.
type Service struct{}

// Open implements backend.Service.
func (Service) Open(ctx context.Context, machine backend.Machine, sc scenario.Scenario) (backend.Backend, error) {
	m, err := findMoto(ctx, machine)
	if err != nil {
		return nil, err
	}
	a := &account{scenario: sc, witness: witness{symptom: sc.Symptom, sent: map[string]bool{}}}
	a.simulator = New(m.Version, func() (net.Conn, error) { return a.server.Dial(motoPort) })
	if a.Proxy, err = backend.NewProxy(a.simulator, sc.CloudRules); err != nil {
		return nil, err
	}
	a.server, err = m.serve(ctx, machine, serverEnv(sc))
	return a, err
}

// Fresh reports whether a stored run was answered by the moto of today.
func (Service) Fresh(run record.Run) bool {
	today := Rule(motoVersion())
	return !slices.ContainsFunc(run.Rules(), func(rule record.Rule) bool { return !rule.Assumed && rule != today })
}

type account struct {
	*backend.Proxy
	witness
	scenario  scenario.Scenario
	server    *sandbox.Box
	simulator *Simulator
}

func (a *account) Setup() backend.Setup {
	return backend.Setup{Env: env, Home: map[string][]byte{".aws/credentials": credentials(a.scenario)}}
}

func (a *account) Traffic() []record.Exchange {
	a.Exclusively(a.simulator.BeginCommand)
	return a.Proxy.Traffic()
}

func (a *account) Idle() bool { return a.Proxy.Idle() && !a.simulator.Polled() }

func (*account) Change(string, scenario.CloudChange) error {
	return errors.New("moto's objects cannot be changed behind the engine's back; a cloud rule can change an answer instead")
}

func (a *account) Close() {
	a.server.Close()
	a.Proxy.Close()
}
