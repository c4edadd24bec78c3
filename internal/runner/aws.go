package runner

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/cloud"
	"github.com/reprodesk/reprodesk/internal/cloud/aws"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const awsProvider = "hashicorp/aws"

func init() {
	simulators[awsProvider] = func(sc scenario.Scenario) (simulator, error) { return &awsCloud{scenario: sc}, nil }
}

// awsCloud is a moto server of the run's own, behind the proxy.
type awsCloud struct {
	*cloud.Proxy
	scenario scenario.Scenario
	server   *sandbox.Box
	account  *aws.Simulator
}

func (a *awsCloud) start(ctx context.Context, w *workspace) error {
	m, err := w.runner.findMoto(ctx)
	if err != nil {
		return err
	}
	if a.server, err = m.serve(ctx, w.runner.launcher, aws.ServerEnv(a.scenario)); err != nil {
		return err
	}
	a.account = aws.New(m.Version, dialer(a.server))
	if a.Proxy, err = cloud.NewProxy(a.account, a.scenario.CloudRules); err != nil {
		return err
	}
	return w.box.Write(sandbox.Entry{Path: homeDir + "/.aws/credentials", Content: aws.Credentials(a.scenario)})
}

func (*awsCloud) Env(proxyURL, caFile string) []string { return aws.Env(proxyURL, caFile) }

// Traffic is called after each command.
func (a *awsCloud) Traffic() []record.Exchange {
	_ = a.Exclusively(func() error { a.account.BeginCommand(); return nil })
	return a.Proxy.Traffic()
}

func (a *awsCloud) Idle() bool { return a.Proxy.Idle() && !a.account.Polled() }

func (a *awsCloud) review(step *record.Step) { aws.MarkLosses(step, a.scenario.Symptom) }

func (*awsCloud) Change(json.RawMessage, scenario.CloudChange) error {
	return errors.New("moto's objects cannot be changed behind the engine's back; a cloud rule can change an answer instead")
}

func (a *awsCloud) Close() {
	if a.server != nil {
		a.server.Close()
	}
	if a.Proxy != nil {
		a.Proxy.Close()
	}
}

// awsFresh reports whether a stored run was answered by the moto of today.
func awsFresh(run record.Run) bool {
	today := aws.Rule(motoVersion())
	return !slices.ContainsFunc(run.Rules(), func(rule record.Rule) bool { return !rule.Assumed && rule != today })
}
