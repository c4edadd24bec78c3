package propose

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// strip reads "gb?" as 1.0.0 good, 1.1.0 bad and 1.2.0 untestable.
func strip(letters string) (s verdict.Strip) {
	kinds := map[rune]verdict.Kind{'g': verdict.NotAffected, 'b': verdict.Affected, '?': verdict.Untestable}
	for i, letter := range letters {
		s = append(s, verdict.Cell{Version: fmt.Sprintf("1.%d.0", i), Measured: true,
			Verdict: verdict.Verdict{Kind: kinds[letter], Reason: "Why."}})
	}
	return s
}

func TestEdges(t *testing.T) {
	require.Equal(t, []string{"1.0.0", "1.2.0", "1.3.0", "1.6.0", "1.7.0"}, edges(strip("gggbb?bg")))
	require.Empty(t, edges(strip("gg?")))
}

func TestDecide(t *testing.T) {
	with := func(config string) scenario.Scenario {
		return scenario.Scenario{
			Provider: "hashicorp/random", Steps: []scenario.Step{{Files: map[string]string{scenario.MainFile: config}}},
			Symptom: scenario.Symptom{Kind: scenario.Error, Address: "random_id.a", Signature: "boom"},
		}
	}
	symptom := func(change func(*scenario.Symptom)) func(*trial) {
		return func(t *trial) { change(&t.scenario.Symptom); change(&t.issue.Revision.Scenario.Symptom) }
	}
	unfixed := func(t *trial) { t.measured, t.issue.Bug.Strip = strip("bb"), nil }
	const adopted, held, rejected = workflow.ProposalAdopted, workflow.ProposalHeld, workflow.ProposalRejected
	for _, c := range []struct {
		state  workflow.ProposalState
		reason string
		change func(*trial)
	}{
		{adopted, "on 1.1.0, and is now", func(*trial) {}},
		{adopted, "is now", func(t *trial) { t.scenario.Symptom.Address = "random_id.renamed" }},
		{adopted, "is now", func(t *trial) { t.scenario, t.issue.Bug.Strip = with("far longer than the issue's"), strip("ggg") }},
		{adopted, "is now", func(t *trial) { unfixed(t); symptom(func(s *scenario.Symptom) { s.Kind = scenario.Crash })(t) }},
		{rejected, "1.1.0 is untestable: Why.", func(t *trial) { t.measured = strip("g?g") }},
		{rejected, "No version shows", func(t *trial) { t.measured = nil }},
		{held, "not the symptom", func(t *trial) { t.scenario.Symptom.Signature = "another" }},
		{held, "not the symptom", func(t *trial) { t.scenario.Symptom.Assertion = "false" }},
		{held, "not the symptom", func(t *trial) { t.scenario.Provider = "hashicorp/tls" }},
		{held, "quotes no message", symptom(func(s *scenario.Symptom) { s.Signature = "" })},
		{held, "what to answer", func(t *trial) { t.scenario.CloudRules = []scenario.CloudRule{{}} }},
		{held, "disagreed", func(t *trial) { t.measured[0].Flaky = true }},
		{held, "has ruled", func(t *trial) { t.issue.Bug.Ruling = workflow.WontFix }},
		{held, "is a maintainer's", func(t *trial) { t.maintainers = true }},
		{held, "that 1.2.0 is not affected", func(t *trial) { t.measured = strip("gbb") }},
		{held, "that 1.2.0 is affected", func(t *trial) { t.issue.Bug.Strip = strip("gbb") }},
		{held, "configuration itself", unfixed},
		{held, "at least as short", func(t *trial) { t.scenario = with("far longer than the issue's") }},
	} {
		tr := trial{scenario: with("short"), measured: strip("gbg")}
		tr.issue.Bug = store.Bug{Provider: "hashicorp/random", Strip: strip("gbg")}
		tr.issue.Revision = &store.Revision{Candidate: scenario.Candidate{Scenario: with("the issue's")}}
		c.change(&tr)
		state, reason := tr.decide()
		require.Contains(t, reason, c.reason)
		require.Equal(t, c.state, state, reason)
	}
}
