package runner_test

import (
	"maps"
	"os"
	"slices"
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
// It is not parallel, so that every process and scratch file is its own.
func TestARunThatCannotEndIsUntestable(t *testing.T) {
	r, scratch := runnertest.Runner(t), t.TempDir()
	t.Setenv("TMPDIR", scratch)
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
		seen := watchProcesses()
		run, err := r.Unchecked(c.lower).Run(t.Context(), c.req)
		processes := seen()
		require.NoError(t, err, name)
		require.NotEmpty(t, processes, name)
		assert.Eventually(
			t,
			func() bool { return !slices.ContainsFunc(processes, runnertest.Alive) },
			2*time.Minute,
			50*time.Millisecond,
			"%s left a process",
			name,
		)
		left, err := os.ReadDir(scratch)
		require.NoError(t, err)
		assert.Empty(t, left, name)
		assert.Contains(t, run.Stopped, "cap on "+string(c.want), name)
		for _, c.req.Scenario.Symptom.Kind = range scenario.Kinds() {
			assert.Equal(t, verdict.Untestable, verdict.Judge(c.req.Scenario, run).Kind, name)
		}
	}
}

// watchProcesses notes those that this one starts, until seen is called.
func watchProcesses() (seen func() []int) {
	before, all := runnertest.Below(os.Getpid()), map[int]string{}
	stop := make(chan struct{})
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(50 * time.Millisecond):
				maps.Copy(all, runnertest.Below(os.Getpid()))
			}
		}
	}()
	return func() []int {
		stop <- struct{}{}
		return slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(pid int) bool { return before[pid] != "" })
	}
}
