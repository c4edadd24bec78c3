package scenario_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

const canonical = `{"format":1,"provider":"hashicorp/random","steps":[{"action":"apply","files":{"main.tf":"x"}}],` +
	`"symptom":{"kind":"error"}}`

func sample() scenario.Scenario {
	return scenario.Scenario{
		Format: 1, Provider: "hashicorp/random", Symptom: scenario.Symptom{Kind: scenario.Error},
		Steps: []scenario.Step{{Action: scenario.Apply, Files: map[string]string{"main.tf": "x"}}},
	}
}

// Stored runs are keyed by this hash, so its input must never change.
func TestCanonicalLeavesDefaultsOut(t *testing.T) {
	assert.Equal(t, canonical, string(sample().Canonical()))
	plain, err := json.Marshal(sample())
	require.NoError(t, err)
	assert.Contains(t, string(plain), `"provider_version":null`)
	parsed, err := scenario.Parse(plain)
	require.NoError(t, err)
	assert.Equal(t, sample().Hash(), parsed.Hash())
}

func TestParseNamesTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"upgrade Reprodesk":  `{"format": 2, "novel": true}`,
		"at line 2":          "{\n,}",
		`field "symptoms"`:   `{"format": 1, "symptoms": {}}`,
		"more text follows":  canonical + "{}",
		"must be apply, pla": strings.Replace(canonical, "apply", "aply", 1),
	} {
		_, err := scenario.Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestAStepStaysInsideItsFolder(t *testing.T) {
	for name, change := range map[string]func(*scenario.Step){
		"parent":         func(s *scenario.Step) { s.Files["../x"] = "" },
		"absolute":       func(s *scenario.Step) { s.Folders = []string{"/etc"} },
		"link out":       func(s *scenario.Step) { s.Links = map[string]string{"a/b": "../../c"} },
		"through a link": func(s *scenario.Step) { s.Links, s.Files["a/b"] = map[string]string{"a": "c"}, "" },
		"override":       func(s *scenario.Step) { s.Files["x_override.tf"] = "" },
		"json":           func(s *scenario.Step) { s.Files["x.tf.json"] = "" },
		"plugins":        func(s *scenario.Step) { s.Files["terraform.d/plugins/x"] = "" },
		"too large":      func(s *scenario.Step) { s.Files["x"] = strings.Repeat("x", scenario.MaxStepBytes) },
	} {
		sc := sample()
		change(&sc.Steps[0])
		assert.ErrorContains(t, sc.Validate(), "step 1", name)
	}
	sc := sample()
	sc.Steps[0].Links = map[string]string{"a/b": "../c"}
	assert.NoError(t, sc.Validate())
}

func TestErrorSignatureMasksWhatVaries(t *testing.T) {
	a := scenario.ErrorSignature(`creating Group (Name: "one"): random_id.a failed`, "read /tmp/x/y: got 90 at 2024-01-02T03:04:05Z")
	b := scenario.ErrorSignature(`creating Group (Name: "two"): module.m.random_id.b[0] failed`, "read app/z: got 3 at 2026-11-12T13:14:15Z")
	assert.Equal(t, a, b)
	assert.NotEqual(t, scenario.Normalize(`Code="Conflict"`), scenario.Normalize(`Code="NotFound"`))
}

func TestCrashSignatureTakesTheProvidersInnermostFunction(t *testing.T) {
	trace := `panic: index out of range [3] with length 0 [recovered]

goroutine 1 [running]:
github.com/acme/terraform-provider-x/vendor/lib.Get(0x1)
github.com/acme/terraform-provider-x/internal/net.(*thing).expand.func1(0x1)
github.com/acme/terraform-provider-x/internal/net.update(0x1)`
	assert.Equal(t, "index out of range [_] with length _\nexpand", scenario.CrashSignature(trace))
	assert.Empty(t, scenario.CrashSignature("no panic here"))
}

func TestRenamed(t *testing.T) {
	s := scenario.Symptom{Attributes: []string{"size.units", "tier", "name"}, Assertion: `x_y.a.old == x_y.a.older`}.Renamed([]scenario.Rename{
		{Resource: "x_y", From: "size", To: "sku"}, {Resource: "x_y", From: "size.tier", To: "sku.level"},
		{Resource: "x_y", From: "old", To: "new"},
	})
	assert.Equal(t, []string{"sku.units", "sku.level", "name"}, s.Attributes)
	assert.Equal(t, `x_y.a.new == x_y.a.older`, s.Assertion)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(canonical))
	f.Fuzz(func(t *testing.T, data []byte) {
		if sc, err := scenario.Parse(data); err == nil {
			again, err := scenario.Parse(sc.Canonical())
			require.NoError(t, err)
			assert.Equal(t, sc.Hash(), again.Hash())
		}
	})
}

func FuzzSignatures(f *testing.F) {
	f.Add("panic: boom 12\n\ngithub.com/a/terraform-provider-x/p.F(0x1)")
	f.Fuzz(func(t *testing.T, text string) {
		assert.LessOrEqual(t, strings.Count(scenario.CrashSignature(text), "\n"), 1)
		assert.NotContains(t, scenario.Normalize(text), "\n")
	})
}

func TestParseWordsTheDecodersErrors(t *testing.T) {
	for text, want := range map[string]string{"": "empty or cut short", `{"format":`: "cut short",
		`{"symptom":{"step":"1"}}`: `"symptom.step" cannot be a string`} {
		_, err := scenario.Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestAnyDecoderKeepsANumbersDigits(t *testing.T) {
	var change scenario.CloudChange
	require.NoError(t, json.Unmarshal([]byte(`{"set":{"n":9007199254740993}}`), &change))
	assert.Equal(t, json.Number("9007199254740993"), change.Set["n"])
}
