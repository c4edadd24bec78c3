package runner

import (
	"time"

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
func (r Runner) WithCloud(provider string, cloud simulator) *Runner {
	r.clouds = map[string]func(scenario.Scenario) (simulator, error){
		provider: func(scenario.Scenario) (simulator, error) { return cloud, nil },
	}
	return &r
}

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
