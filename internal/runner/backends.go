package runner

import (
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/aws"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
)

// services lists the providers that talk to a backend.
var services = map[string]backend.Service{
	"hashicorp/aws":     aws.Service{},
	"hashicorp/azurerm": azure.Service{},
}

// Fresh reports whether a stored run would get the same answers from its backend today.
func Fresh(run record.Run) bool {
	service := services[run.Provider.Name]
	return run.Evidence != record.Simulated || service == nil || service.Fresh(run)
}

// RulesState changes whenever an operator's edit to the simulator's rules could
// change what Fresh says in this process. It fails while they cannot be read.
func RulesState() (string, error) {
	book, err := azure.Rules()
	var state strings.Builder
	for _, rule := range book {
		state.WriteString(rule.Digest)
	}
	return state.String(), err
}
