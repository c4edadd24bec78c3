package azure

import (
	"context"
	"fmt"
	"os"

	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Service gives each run an empty tenant.
type Service struct{}

// Rules returns the built-in rules and the operator's. It reads them anew each time, so that an edit needs no restart.
func Rules() (rulebook.Book, error) {
	book, err := rules.Load(os.Getenv("REPRODESK_RULES_DIR"))
	if err != nil {
		return nil, fmt.Errorf("loading the simulator's rules (see REPRODESK_RULES_DIR): %w", err)
	}
	return book, nil
}

// Open implements backend.Service.
func (Service) Open(_ context.Context, _ backend.Machine, sc scenario.Scenario) (backend.Backend, error) {
	book, err := Rules()
	if err != nil {
		return nil, err
	}
	return backend.OpenCloud(New(book), env, sc)
}

// Fresh implements backend.Service. While the operator's rules cannot be read, no run is fresh.
func (Service) Fresh(run record.Run) bool {
	book, err := Rules()
	return err == nil && Fresh(book, run)
}
