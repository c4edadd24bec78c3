package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestSchemaIsAskedForOnce(t *testing.T) {
	t.Parallel()
	// A cache of its own, so that the first call has to ask the build.
	folder := t.TempDir()
	r := runnertest.Runner(t).KeepingSchemasIn(folder)
	for _, engine := range []record.Engine{record.Tofu, record.Terraform} {
		schema, err := r.Schema(t.Context(), engine, random, goodRandom)
		require.NoError(t, err)
		assert.True(t, schema.ResourceSchemas["random_id"].Block.Attributes["byte_length"].Required)

		fromMemory, err := r.Schema(t.Context(), engine, random, goodRandom)
		require.NoError(t, err)
		assert.Same(t, schema, fromMemory)

		fromDisk, err := r.KeepingSchemasIn(folder).WithoutSandbox().Schema(t.Context(), engine, random, goodRandom)
		require.NoError(t, err)
		assert.Equal(t, schema, fromDisk)
	}
}

func TestBuildThatIsTooOld(t *testing.T) {
	t.Parallel()
	const protocol4 = "1.1.0"
	r, req := runnertest.Runner(t), request(local, protocol4, step(scenario.Apply, `data "local_file" "a" { filename = "main.tf" }`))
	const want = "cannot load hashicorp/local 1.1.0: the build speaks the plugin protocol of Terraform 0.11"
	for _, req.Engine = range []record.Engine{record.Tofu, record.Terraform} {
		run, err := r.Run(t.Context(), req)
		require.NoError(t, err)
		assert.Contains(t, run.Stopped, want)
	}
	run, err := r.WithCloud(local, &stateServer{}).Run(t.Context(), req)
	require.NoError(t, err)
	assert.Contains(t, run.Stopped, want)

	found, err := r.Validate(t.Context(), req)
	require.NoError(t, err)
	assert.Contains(t, found[0][0].Detail, want)

	_, err = r.Schema(t.Context(), record.Tofu, local, protocol4)
	require.ErrorIs(t, err, runner.ErrNoSchema)
	require.ErrorContains(t, err, want)
}
