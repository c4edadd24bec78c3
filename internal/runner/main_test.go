package runner_test

import (
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const (
	random      = "hashicorp/random"
	goodRandom  = "3.6.1"
	local       = "hashicorp/local"
	localPinned = "2.5.2"
)

func step(action scenario.Action, config string) scenario.Step {
	return scenario.Step{Action: action, Files: map[string]string{scenario.MainFile: config}}
}

func request(provider, version string, steps ...scenario.Step) runner.Request {
	return runner.Request{Version: version, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: provider, Steps: steps, Symptom: scenario.Symptom{Kind: scenario.Error},
	}}
}

// onBothEngines runs the request to its end on each engine.
func onBothEngines(t *testing.T, req runner.Request, check func(*testing.T, record.Run)) {
	t.Helper()
	t.Parallel()
	for _, engine := range []record.Engine{record.Tofu, record.Terraform} {
		t.Run(string(engine), func(t *testing.T) {
			req.Engine = engine
			check(t, mustRun(t, req))
		})
	}
}

func mustRun(t *testing.T, req runner.Request) record.Run {
	t.Helper()
	run, err := runnertest.Runner(t).Run(t.Context(), req)
	require.NoError(t, err)
	require.Empty(t, run.Stopped)
	return run
}

func requireClean(t *testing.T, run record.Run) {
	t.Helper()
	for _, s := range run.Steps {
		failure, failed := s.Failure()
		require.False(t, failed, failure.Output)
	}
}

func lastFailure(t *testing.T, run record.Run) record.Command {
	t.Helper()
	failure, failed := run.Steps[len(run.Steps)-1].Failure()
	require.True(t, failed, "the last step did not fail")
	return failure
}

func phases(s record.Step) []record.Phase {
	var all []record.Phase
	for _, c := range s.Commands {
		all = append(all, c.Phase)
	}
	return all
}

func firstChange(t *testing.T, c record.Command) *tfjson.Change {
	t.Helper()
	var plan tfjson.Plan
	require.NoError(t, json.Unmarshal(c.Plan, &plan), c.Output)
	require.NotEmpty(t, plan.ResourceChanges)
	return plan.ResourceChanges[0].Change
}
