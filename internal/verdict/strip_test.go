package verdict_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/verdict"
)

// strip reads one letter a version: a for affected, n for not, u for untestable, i for inferred good and f for flaky.
func strip(letters string) verdict.Strip {
	kinds := map[rune]verdict.Kind{'a': verdict.Affected, 'n': verdict.NotAffected, 'i': verdict.NotAffected, 'u': verdict.Untestable,
		'f': verdict.Untestable}
	var s verdict.Strip
	for i, letter := range letters {
		s = append(s, verdict.Cell{Version: fmt.Sprintf("1.%d.0", i), Verdict: verdict.Verdict{Kind: kinds[letter]}, Measured: letter != 'i',
			Flaky: letter == 'f'})
	}
	return s
}

func TestBoundaries(t *testing.T) {
	for letters, want := range map[string]verdict.Boundaries{
		"nnn":   {},
		"uaa":   {},
		"nafn":  {},
		"nauin": {IntroducedAfter: "1.0.0", IntroducedIn: "1.1.0", FixedAfter: "1.1.0", FixedIn: "1.4.0"},
		"ana":   {},
		"anann": {FixedAfter: "1.2.0", FixedIn: "1.3.0"},
	} {
		assert.Equal(t, want, strip(letters).Boundaries(), letters)
	}
	withLocal := append(strip("a"), verdict.Cell{Version: "local", Verdict: verdict.Verdict{Kind: verdict.NotAffected}, Measured: true})
	assert.Zero(t, withLocal.Boundaries(), "a local build is no release")
}

func TestMergeCallsDisagreementFlaky(t *testing.T) {
	bad, good, unclear := verdict.Verdict{Kind: verdict.Affected}, verdict.Verdict{Kind: verdict.NotAffected},
		verdict.Verdict{Kind: verdict.Untestable}
	assert.Equal(t, "flaky", verdict.Merge("1.0.0", []verdict.Verdict{bad, good}).Label())
	assert.Equal(t, "affected", verdict.Merge("1.0.0", []verdict.Verdict{unclear, bad}).Label())
}
