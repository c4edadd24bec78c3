// Package lab runs scenarios for one job. A Lab makes single runs. A Bench adds what a job needs
// around them: it remembers runs, judges them, chooses versions, ports scenarios and measures them.
package lab

import (
	"context"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Lab is where scenarios run: the sandbox, or a table in tests.
type Lab interface {
	// Engine returns the engine that runs the scenarios.
	Engine(ctx context.Context) (record.Build, error)
	// Releases lists a provider's versions, oldest first.
	Releases(ctx context.Context, provider string) ([]toolchain.Release, error)
	Schema(ctx context.Context, provider, release string) (*tfjson.ProviderSchema, error)
	// Run makes one attempt of a scenario on a version. recalled is set where an earlier job had made it.
	Run(ctx context.Context, sc scenario.Scenario, release string, attempt int) (run record.Run, recalled bool, err error)
	// Source returns the provider's repository.
	Source(provider string) Source
}

// Source is what a provider's repository tells about its resources. It is a help and never a need, so a failure gives nothing.
type Source interface {
	// Page returns the documentation of a resource type at a version.
	Page(ctx context.Context, resourceType, release string) string
	// Tests returns the Go files that hold a resource type's acceptance tests at a version.
	Tests(ctx context.Context, resourceType, release string) []string
	// File returns a file of the repository at a version.
	File(ctx context.Context, path, release string) string
	// Changes returns the hunks that differ between two releases: in a resource type's own code, and in the helpers beside it.
	Changes(ctx context.Context, resourceType, from, to string) (own, helpers []string)
	// Suspects returns lists of the releases that may have changed a symptom, the likeliest list first.
	Suspects(ctx context.Context, symptom scenario.Symptom, releases []string) [][]string
}
