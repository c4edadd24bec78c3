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

func TestAnEditIsMadeInThePortsToo(t *testing.T) {
	for edited, want := range map[string]string{
		"old = 1\nsize = 3\n}\n":           "new = 1\nsize = 3\n}\n",
		"old = 1\nsize = 2\nmore = 1\n}\n": "new = 1\nsize = 2\nmore = 1\n}\n",
		"old = 1\n}\n":                     "new = 1\n}\n",
		"old = 5\nsize = 2\n}\n":           "",
	} {
		step := scenario.Step{
			Files:    map[string]string{"main.tf": "old = 1\nsize = 2\n}\n"},
			Variants: []scenario.Variant{{Files: map[string]string{"main.tf": "new = 1\nsize = 2\n}\n"}}},
		}
		dropped := EditFile(&step, "main.tf", edited)
		require.Equal(t, []any{edited, want == ""}, []any{step.Files["main.tf"], dropped})
		if !dropped {
			require.Equal(t, want, step.Variants[0].Files["main.tf"])
		}
	}
}
