package runner_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// The caps are lowered, so that these take seconds and not minutes.
func TestARunThatCannotEndIsUntestable(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		req   runner.Request
		lower func(*sandbox.Limits)
		want  sandbox.Cap
	}{
		"a provider that hangs": {
			request("hashicorp/time", "0.9.2", step(scenario.Apply, `resource "time_sleep" "a" { create_duration = "24h" }`)),
			func(l *sandbox.Limits) { l.Wall = 5 * time.Second }, sandbox.CapWall,
		},
		"a huge count": {
			request(random, goodRandom, step(scenario.Apply, `resource "random_pet" "a" { count = 5000000 }`)),
			func(l *sandbox.Limits) { l.Memory = 300 << 20 }, sandbox.CapMemory,
		},
	} {
		run, err := runnertest.Runner(t).Unchecked(c.lower).Run(t.Context(), c.req)
		require.NoError(t, err, name)
		assert.Contains(t, run.Stopped, "cap on "+string(c.want), name)
		for _, c.req.Scenario.Symptom.Kind = range scenario.Kinds() {
			assert.Equal(t, verdict.Untestable, verdict.Judge(c.req.Scenario, run).Kind, name)
		}
	}
}
