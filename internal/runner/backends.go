package runner

import (
	"errors"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/aws"
	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/google"
	"github.com/reprodesk/reprodesk/internal/provider/kubernetes"
	"github.com/reprodesk/reprodesk/internal/provider/server"
	"github.com/reprodesk/reprodesk/internal/record"
)

// services lists the providers whose backends have code of their own.
var services = map[string]backend.Service{
	"hashicorp/aws":         aws.Service{},
	"hashicorp/azurerm":     azure.Service{},
	"hashicorp/google":      google.Service{},
	"hashicorp/google-beta": google.Service{},
	"hashicorp/helm":        server.Service{Provider: "hashicorp/helm", StandIn: kubernetes.Nodes},
	"hashicorp/kubernetes":  server.Service{Provider: "hashicorp/kubernetes", StandIn: kubernetes.Nodes},
}

// serviceOf returns a provider's backend: one of those listed, the server that its profile describes, or nil.
func serviceOf(listed map[string]backend.Service, name string) backend.Service {
	if _, isServer := listed[name].(server.Service); !isServer && provider.Of(name).Server != nil {
		return server.Service{Provider: name}
	}
	return listed[name]
}

// Fresh reports whether a stored run would get the same answers from its backend today.
func Fresh(run record.Run) bool {
	service := serviceOf(services, run.Provider.Name)
	return run.Evidence == record.Live || service == nil || service.Fresh(run)
}

// RulesState changes whenever an operator's edit to the simulator's rules could
// change what Fresh says in this process. It fails while they cannot be read.
func RulesState() (string, error) {
	ofAzure, err := azure.Rules()
	ofGoogle, errGoogle := google.Rules()
	var state strings.Builder
	for _, rule := range slices.Concat(ofAzure, ofGoogle) {
		state.WriteString(rule.Digest)
	}
	return state.String(), errors.Join(err, errGoogle)
}
