package version_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/version"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"3.5.0": "3.5.0", " v3.5 ": "3.5.0", "5.0.0-beta1": "5.0.0-beta1"} {
		got, err := version.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "3", "latest", "~> 3.5", "3.5.0/../x", "3.5.0+a/b", "1.2.3.4"} {
		_, err := version.Parse(text)
		assert.ErrorContains(t, err, "is not a version", text)
	}
}

func TestSortedOrdersAsSemver(t *testing.T) {
	got := version.Sorted([]string{"3.10.0", "4.0.0", "3.9.0", "4.0.0-beta1", "3.9.0", "3.117.1"})
	assert.Equal(t, []string{"3.9.0", "3.10.0", "3.117.1", "4.0.0-beta1", "4.0.0"}, got)
}

func FuzzParse(f *testing.F) {
	f.Add("v3.5.0-rc.1")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := version.Parse(text); err == nil {
			again, err := version.Parse(v)
			require.NoError(t, err)
			assert.Equal(t, v, again)
			assert.NotContains(t, v, "/")
		}
	})
}
