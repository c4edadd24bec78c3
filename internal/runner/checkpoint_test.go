package runner_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const randomID = `resource "random_id" "a" { byte_length = 16 }`

func upgrading(config, to string, checkpoints *runner.Checkpoints) runner.Request {
	first := step(scenario.Apply, config)
	first.ProviderVersion = "3.5.1"
	req := request(random, to, first, step(scenario.Apply, config))
	req.Checkpoints = checkpoints
	return req
}

// finalID is random, so two runs have the same only if they share their first step.
func finalID(run record.Run) string {
	return gjson.GetBytes(run.Steps[1].State, "resources.0.instances.0.attributes.hex").String()
}

func TestOnlyTheSameFirstStepsAreReused(t *testing.T) {
	t.Parallel()
	checkpoints := &runner.Checkpoints{}
	first := mustRun(t, upgrading(randomID, "3.6.0", checkpoints))
	require.False(t, first.Steps[0].Reused)
	checkpoints.Prolong()

	next := mustRun(t, upgrading(randomID, goodRandom, checkpoints))
	requireClean(t, next)
	require.True(t, next.Steps[0].Reused)
	require.False(t, next.Steps[1].Reused)
	require.Equal(t, goodRandom, next.Steps[1].ProviderVersion)
	require.Equal(t, finalID(first), finalID(next))

	for name, change := range map[string]func(*runner.Request){
		"another report": func(r *runner.Request) { r.Checkpoints = &runner.Checkpoints{} },
		"a repeat":       func(r *runner.Request) { r.Attempt = 2 },
		"another engine": func(r *runner.Request) { r.Engine = record.Terraform },
		"another build":  func(r *runner.Request) { r.Scenario.Steps[0].ProviderVersion = "3.5.0" },
		"another file":   func(r *runner.Request) { r.Scenario.Steps[0].Files["note.txt"] = "a" },
		"too late":       func(r *runner.Request) { r.Checkpoints = checkpoints.Expired() },
	} {
		req := upgrading(randomID, goodRandom, checkpoints)
		change(&req)
		run := mustRun(t, req)
		require.False(t, run.Steps[0].Reused, name)
		require.NotEqual(t, finalID(first), finalID(run), name)
	}
}

func TestAStepThatLeftAFileIsNotReused(t *testing.T) {
	t.Parallel()
	const config = "resource \"local_file\" \"a\" {\n  filename = \"out.txt\"\n  content = \"a\"\n}"
	req := request(local, localPinned, step(scenario.Apply, config), step(scenario.Plan, config))
	req.Checkpoints = &runner.Checkpoints{}
	for range 2 {
		run := mustRun(t, req)
		require.False(t, run.Steps[0].Reused)
		require.Contains(t, run.Steps[1].Commands[0].Output, "No changes")
		req.Checkpoints.Prolong()
	}
}

func TestEachRunFromACheckpointHasItsOwnCloud(t *testing.T) {
	t.Parallel()
	checkpoints := &runner.Checkpoints{}
	after := func(last scenario.Action) record.Run {
		req := request(azurerm, "4.74.0", step(scenario.Apply, azureGroup), step(last, azureGroup))
		req.Checkpoints = checkpoints
		run := mustRun(t, req)
		requireClean(t, run)
		checkpoints.Prolong()
		return run
	}
	after(scenario.Destroy)
	destroyed := after(scenario.Destroy)
	require.True(t, destroyed.Steps[0].Reused)
	require.Contains(t, destroyed.Steps[1].Commands[0].Output, "1 to destroy")
	require.Contains(t, after(scenario.Plan).Steps[1].Commands[0].Output, "No changes")
}
