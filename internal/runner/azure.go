package runner

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/reprodesk/reprodesk/internal/cloud"
	"github.com/reprodesk/reprodesk/internal/cloud/azure"
	"github.com/reprodesk/reprodesk/internal/cloud/azure/rules"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const azureProvider = "hashicorp/azurerm"

func init() { simulators[azureProvider] = openAzure }

// azureRules reads the operator's folder anew each time, so that an edit needs no restart.
func azureRules() (rules.Book, error) {
	book, err := rules.Load(os.Getenv("REPRODESK_RULES_DIR"))
	if err != nil {
		return nil, fmt.Errorf("loading the simulator's rules (see REPRODESK_RULES_DIR): %w", err)
	}
	return book, nil
}

// Fresh reports whether a stored run would meet the same simulator today: no rule
// that it leaned on has changed or gone, and none is new for a service that it
// used. While the operator's rules cannot be read, no simulated run is fresh.
func Fresh(run record.Run) bool {
	if run.Evidence == record.Simulated && run.Provider.Name == awsProvider {
		return awsFresh(run)
	}
	if run.Evidence != record.Simulated || run.Provider.Name != azureProvider {
		return true
	}
	book, err := azureRules()
	return err == nil && azure.Fresh(book, run)
}

type azureCloud struct {
	*cloud.Proxy
	azure *azure.Simulator
}

func openAzure(sc scenario.Scenario) (simulator, error) {
	book, err := azureRules()
	if err != nil {
		return nil, err
	}
	return openTenant(azure.New(book), sc)
}

func openTenant(tenant *azure.Simulator, sc scenario.Scenario) (simulator, error) {
	proxy, err := cloud.NewProxy(tenant, sc.CloudRules)
	if err != nil {
		return nil, err
	}
	return azureCloud{Proxy: proxy, azure: tenant}, nil
}

func (azureCloud) Env(proxyURL, caFile string) []string { return azure.Env(proxyURL, caFile) }

func (a azureCloud) snapshot() opener {
	var kept *azure.Simulator
	_ = a.Exclusively(func() error { kept = a.azure.Clone(); return nil })
	return func(sc scenario.Scenario) (simulator, error) { return openTenant(kept.Clone(), sc) }
}

func (a azureCloud) Change(state json.RawMessage, change scenario.CloudChange) error {
	id, err := lookUp(change.Address+".id", instances(state))
	if err != nil {
		return fmt.Errorf("finding %s in the state: %w", change.Address, err)
	}
	return a.Exclusively(func() error { return a.azure.Change(id, change) })
}
