package provider

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

func TestProfiles(t *testing.T) {
	seen := map[string]bool{}
	for _, profile := range All() {
		require.Equal(t, profile.Evidence == record.Server, profile.Server != nil, profile.Address)
		require.False(t, seen[profile.Address], profile.Address)
		seen[profile.Address] = true
	}
	require.Equal(t, record.Local, Of("hashicorp/random").Evidence)
	require.Equal(t, record.Offline, Of("hashicorp/awscc").Evidence)
	require.Equal(t, record.Offline, Of("stranger/random").Evidence)
	require.Contains(t, Recipes()["settings.tf"], "features {}")
}

func TestAWrongProfileNamesItsFault(t *testing.T) {
	const server = `evidence = "server"
		server "X" {
			port = 8500
			protocol = "http"
			program "x" { ready_text = "up" }
		}`
	for body, want := range map[string]string{
		`evidence = "live"`:                                 "evidence must be",
		`evidence = "server"`:                               "need each other",
		strings.Replace(server, "8500", "80", 1):            "the port must be",
		strings.Replace(server, `"http"`, `"smtp"`, 1):      "the protocol must be",
		strings.Replace(server, `ready_text = "up"`, "", 1): "ready_path or ready_text",
		server + "\nsettings = \"provider {\"":              "settings:",
	} {
		_, err := Parse("own.hcl", []byte("provider \"acme/x\" {\n"+body+"\n}\n"))
		require.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	read("*/profile.hcl", func(_ string, content []byte) { f.Add(content) })
	f.Fuzz(func(t *testing.T, content []byte) {
		profiles, _ := Parse("own.hcl", content)
		for _, p := range profiles {
			require.NotEmpty(t, p.Evidence)
		}
	})
}
