package triage

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestWhatCountsStepsFollowsThem(t *testing.T) {
	three := func() scenario.Scenario {
		return scenario.Scenario{
			Steps:      []scenario.Step{{Action: scenario.Apply}, {Action: scenario.Plan}, {Action: scenario.Destroy}},
			Symptom:    scenario.Symptom{Step: 3},
			CloudRules: []scenario.CloudRule{{URLContains: "every"}, {URLContains: "plan", Step: 2}, {URLContains: "destroy", Step: 3}},
		}
	}
	less := WithoutStep(three(), 2)
	require.Equal(t, scenario.Destroy, less.Steps[less.Symptom.Step-1].Action)
	require.Equal(t, []scenario.CloudRule{{URLContains: "every"}, {URLContains: "destroy", Step: 2}}, less.CloudRules)
	require.Zero(t, WithoutStep(three(), 3).Symptom.Step)

	more := WithCloudStep(three(), 2, scenario.CloudChange{Address: "a.b", Delete: true})
	require.Equal(t, scenario.Destroy, more.Steps[more.Symptom.Step-1].Action)
	require.Equal(t, []scenario.CloudRule{{URLContains: "every"}, {URLContains: "plan", Step: 2}, {URLContains: "destroy", Step: 4}},
		more.CloudRules)
}
