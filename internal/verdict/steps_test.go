package verdict_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func TestOnlyWhatTheBuildUnderTestDidIsJudged(t *testing.T) {
	pinned, run := scenario.Step{Action: scenario.Apply, ProviderVersion: "1.0.0"},
		record.Run{Steps: steps(applied("", updatesSize), applied("", noChanges))}

	early := symptom(scenario.PerpetualDiff, "", "size")
	early.Step = 1
	got := verdict.Judge(scenario.Scenario{Symptom: early, Steps: []scenario.Step{pinned, {Action: scenario.Apply}}}, run)
	assert.Contains(t, got.Reason, "none ran on the build under test")

	for action, want := range map[scenario.Action]verdict.Kind{scenario.Plan: verdict.Untestable, scenario.Apply: verdict.Affected} {
		sc := scenario.Scenario{Symptom: asserting("x_a.one.size == 2"), Steps: []scenario.Step{pinned, {Action: action}}}
		assert.Equal(t, want, verdict.Judge(sc, run).Kind, action)
	}
}

func TestAnUpdateIsExpectedAfterAnEditToItsInputs(t *testing.T) {
	const config = "resource \"x_a\" \"one\" {\nsize = %s\n}\ndata \"x_b\" \"two\" {\nn = %d\n}\n"
	for _, c := range []struct {
		size, values string
		n            int
		want         verdict.Kind
	}{
		{"data.x_b.two.n", "a = 1", 1, verdict.Affected},
		{"data.x_b.two.n", "a = 1", 2, verdict.Untestable},
		{"1", "a = 1", 2, verdict.Affected},
		{"var.a", "a = 2", 1, verdict.Untestable},
	} {
		first, second := applied("", noChanges), planned("", updatesSize)
		first.Files = map[string]string{"main.tf": fmt.Sprintf(config, c.size, 1), "terraform.tfvars": "a = 1"}
		second.Files = map[string]string{"main.tf": fmt.Sprintf(config, c.size, c.n), "terraform.tfvars": c.values}
		sc := scenario.Scenario{Symptom: symptom(scenario.UnexpectedUpdate, "", "size"), Steps: make([]scenario.Step, 2)}
		assert.Equal(t, c.want, verdict.Judge(sc, record.Run{Steps: steps(first, second)}).Kind, c)
	}
}

func TestEachInstanceOfADataSourceIsReadAgain(t *testing.T) {
	const reread = `{"prior_state":{"values":{"root_module":{"resources":[{"address":"data.x_a.one[1]","mode":"data",` +
		`"type":"x_a","name":"one","index":1,"values":{"size":SIZE}}]}}}}`
	for size, want := range map[string]verdict.Kind{"2": verdict.NotAffected, "1": verdict.Affected} {
		step := applied("", strings.Replace(reread, "SIZE", size, 1))
		step.State = json.RawMessage(`{"resources":[{"mode":"data","type":"x_a","name":"one","instances":[{"index_key":0,` +
			`"attributes":{"size":1}},{"index_key":1,"attributes":{"size":2}}]}]}`)
		sc := scenario.Scenario{Symptom: scenario.Symptom{Kind: scenario.PerpetualDiff, Address: "data.x_a.one"},
			Steps: []scenario.Step{{Action: scenario.Apply}}}
		assert.Equal(t, want, verdict.Judge(sc, record.Run{Steps: steps(step)}).Kind, size)
	}
}
