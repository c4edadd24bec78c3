package runner_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

func TestAProviderCompiledFromItsTagsShowsItsBugAndItsFix(t *testing.T) {
	t.Parallel()
	const widget = "acme/widget"
	program, err := os.ReadFile("testdata/widget/main.go")
	require.NoError(t, err)
	repository := checkouttest.New(t)
	commits := map[string]string{}
	commits["1.0.0"] = repository.Release("v1.0.0", map[string]string{
		"go.mod": "module example.com/widget\n\ngo 1.24\n", "main.go": string(program), "bug.go": "package main\n\nconst forgetful = true\n",
	})
	commits["1.1.0"] = repository.Release("v1.1.0", map[string]string{"bug.go": "package main\n\nconst forgetful = false\n"})
	tc, err := toolchain.New(toolchain.Config{
		Sources: []string{toolchain.Conda, toolchain.Source}, Checkouts: map[string]string{widget: repository.Dir},
		// The shared cache has the engine, and the standard library once it has been compiled. Its cap is not this test's to apply.
		CacheDir: runnertest.Toolchain(t).CacheDir(), CompileCacheSize: 1 << 60, SourceURL: t.TempDir(),
	})
	require.NoError(t, err)
	r, err := runner.New(t.Context(), tc)
	require.NoError(t, err)

	for v, drifts := range map[string]bool{"1.0.0": true, "1.1.0": false} {
		run, err := r.Run(t.Context(), request(widget, v, step(scenario.Apply, `resource "widget_thing" "a" { name = "first" }`)))
		require.NoError(t, err)
		require.Empty(t, run.Stopped)
		requireClean(t, run)
		require.Equal(t, commits[v], run.Provider.Commit)
		require.Equal(t, record.Offline, run.Evidence, "nothing says that this provider needs no cloud")
		replan, _ := run.Steps[0].Command(record.PhaseReplan)
		changes, err := replan.Changes()
		require.NoError(t, err)
		require.Equal(t, drifts, len(changes) > 0, replan.Output)
	}
}
