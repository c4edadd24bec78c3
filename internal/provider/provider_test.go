package provider

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

func TestProfiles(t *testing.T) {
	seen := map[string]bool{}
	for _, profile := range All() {
		require.Contains(t, []record.Evidence{record.Local, record.Simulated}, profile.Evidence, profile.Address)
		require.False(t, seen[profile.Address], profile.Address)
		seen[profile.Address] = true
	}
	require.Equal(t, record.Local, Of("hashicorp/random").Evidence)
	require.Equal(t, record.Offline, Of("hashicorp/google").Evidence)
	require.Equal(t, record.Offline, Of("stranger/random").Evidence)
	require.Contains(t, Recipes()["settings.tf"], "features {}")
}
