package lab

import (
	"context"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Memory spares a job the runs that are already known.
type Memory interface {
	// Recall returns the stored run that has want's scenario, builds and attempt. want has no steps.
	Recall(ctx context.Context, want record.Run) (run record.Run, found bool, err error)
}

// Sandbox is the Lab of real engines and providers. It serves one job.
type Sandbox struct {
	Runner  *runner.Runner
	Options Options

	checkpoints runner.Checkpoints
}

// Engine implements Lab.
func (s *Sandbox) Engine(ctx context.Context) (record.Build, error) {
	return s.Runner.Engine(ctx, s.Options.Engine)
}

// Releases implements Lab.
func (s *Sandbox) Releases(ctx context.Context, provider string) ([]toolchain.Release, error) {
	return s.Runner.Releases(ctx, s.Options.Engine, provider)
}

// Source implements Lab.
func (s *Sandbox) Source(provider string) Source { return source{s, provider} }

// Schema implements Lab.
func (s *Sandbox) Schema(ctx context.Context, provider, release string) (*tfjson.ProviderSchema, error) {
	return s.Runner.Schema(ctx, s.Options.Engine, provider, release)
}

// Run implements Lab.
func (s *Sandbox) Run(ctx context.Context, sc scenario.Scenario, release string, attempt int) (record.Run, bool, error) {
	req := runner.Request{Scenario: sc, Engine: s.Options.Engine, Version: release, Attempt: attempt, Checkpoints: &s.checkpoints}
	if release == toolchain.LocalVersion {
		req.Binary = s.Options.ProviderBinary
	}
	if s.Options.Memory != nil {
		want, err := s.Runner.Builds(ctx, req)
		if err != nil {
			return record.Run{}, false, err
		}
		if run, found, err := s.Options.Memory.Recall(ctx, want); found || err != nil {
			return run, true, err
		}
	}
	run, err := s.Runner.Run(ctx, req)
	return run, false, err
}
