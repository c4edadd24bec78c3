package model

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Whatever a model says, the scenario looks for the report's own error, on the report's provider, with no rule for the cloud.
func FuzzParse(f *testing.F) {
	f.Add(`Sure! {"steps": [{"action": "apply", "config": "locals {}"}], "kind": "crash", "cloud_rules": [{"set": {"a": 1}}]} Enjoy.`)
	f.Add(`{"steps": [{"action": "apply"}], "assertion": "false"}`)
	f.Add(`{"steps": [{"action": "cloud"}]}`)
	r := report.Report{Provider: "hashicorp/random"}
	r.Symptom = scenario.Symptom{Kind: scenario.Error, Address: "random_id.a", Signature: "too long"}
	f.Fuzz(func(t *testing.T, reply string) {
		if sc, err := parse(reply, r); err == nil {
			require.Equal(t, r.Symptom, sc.Symptom)
			require.Equal(t, r.Provider, sc.Provider)
			require.Empty(t, sc.CloudRules)
		}
	})
}
