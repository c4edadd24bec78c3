package runner_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// BenchmarkSandboxShare reports the part of the smallest run that is spent
// outside engine commands: leases, the sandbox, files and state.
func BenchmarkSandboxShare(b *testing.B) {
	r, req := runnertest.Runner(b), request(random, goodRandom, step(scenario.Apply, pet))
	_, err := r.Builds(b.Context(), req)
	require.NoError(b, err)
	var commands time.Duration
	for b.Loop() {
		run, err := r.Run(b.Context(), req)
		require.NoError(b, err)
		for _, c := range run.Steps[0].Commands {
			commands += c.Duration
		}
	}
	b.ReportMetric(1-commands.Seconds()/b.Elapsed().Seconds(), "overhead/run")
}
