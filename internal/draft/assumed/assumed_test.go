package assumed_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/draft/assumed"
	"github.com/reprodesk/reprodesk/internal/draft/reported"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// advance takes a report through the loop with no probes, which would only cost time.
func advance(t *testing.T, name string, versions ...string) conclude.Conclusion {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".md")
	require.NoError(t, err)
	report, err := thread.Parse(text)
	require.NoError(t, err)
	c := reproduce.Open(report, "", "")
	bench := reproduce.New(runnertest.Runner(t)).Bench(c, lab.Options{Versions: lab.Selection{List: versions}})
	c, err = reproduce.Advance(t.Context(), c, []draft.Drafter{reported.Drafter{}, assumed.Drafter{}}, bench)
	require.NoError(t, err)
	return conclude.Conclude(c)
}

func TestARefusalOfWhatTheProviderSentIsAReproduction(t *testing.T) {
	t.Parallel()
	got := advance(t, "empty-label", "4.67.0", "4.74.0")
	require.Equal(t, verdict.Reproduced, got.Outcome, got.Reason)
	require.Equal(t, "4.74.0", got.Versions.Boundaries().FixedIn)
	require.Contains(t, got.Reason, `Azure is assumed to refuse domainNameLabel = ""`)
}

func TestAnAnswerThatAloneMakesTheSymptomIsOnlyConsistent(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]string{
		"quota":         "refuse PUT Microsoft.Network/publicIPAddresses/edge with QuotaReached",
		"hidden-tag":    `fill in {"tags":{"hidden-link:/Microsoft.Insights/components/app":"Resource"}}`,
		"identity-case": "/resourceGroups/load/providers/Microsoft.ManagedIdentity/userAssignedIdentities/Runner",
		"debug-log":     `fill in {"properties":{"dnsSettings":{"reverseFqdn":"mail.example.com."}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := advance(t, name, "4.74.0")
			require.Equal(t, verdict.Inconclusive, got.Outcome, got.Reason)
			require.Contains(t, got.Reason, "Consistent with the report")
			require.Contains(t, got.Reason, answer)
			require.False(t, got.Versions.Shown())
		})
	}
}
