package runner

import (
	"context"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Unchecked returns a runner with the sandbox as its only guard, and with changed caps.
func (r Runner) Unchecked(change func(*sandbox.Limits)) *Runner {
	r.forbidden = func(string, string) []string { return nil }
	r.limits = func(simulated bool) sandbox.Limits {
		l := limits(simulated)
		if change != nil {
			change(&l)
		}
		return l
	}
	return &r
}

// WithCloud returns a runner that gives the provider this cloud.
func (r Runner) WithCloud(provider string, cloud backend.Backend) *Runner {
	r.services = map[string]backend.Service{provider: oneBackend{cloud}}
	return &r
}

type oneBackend struct{ backend.Backend }

func (o oneBackend) Open(context.Context, backend.Machine, scenario.Scenario) (backend.Backend, error) {
	return o.Backend, nil
}

func (oneBackend) Fresh(record.Run) bool { return true }

// Services are the providers that have a backend.
var Services = services

// KeepingSchemasIn returns a runner with no schemas in memory, and this folder on disk.
func (r Runner) KeepingSchemasIn(folder string) *Runner {
	r.schemas = &schemaCache{folder: folder}
	return &r
}

// WithoutSandbox returns a runner that panics if it opens a sandbox.
func (r Runner) WithoutSandbox() *Runner {
	r.launcher = nil
	return &r
}

// Prolong keeps the checkpoints for as long as a test on a loaded machine may take.
func (c *Checkpoints) Prolong() {
	for _, saved := range c.byKey {
		saved.expires = time.Now().Add(time.Hour)
	}
}

// Expired returns a copy whose time is over.
func (c *Checkpoints) Expired() *Checkpoints {
	expired := &Checkpoints{}
	for key, saved := range c.byKey {
		old := *saved
		old.expires = time.Now()
		expired.put(key, &old)
	}
	return expired
}
