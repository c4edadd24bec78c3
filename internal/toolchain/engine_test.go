package toolchain

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

func TestTheDefaultEngineIsTheNewestSupported(t *testing.T) {
	cfg := Config{Sources: []string{Mirror}, Mirror: t.TempDir()}
	for _, step := range [][2]string{{"1.11.5", "1.11.5"}, {"1.12.0-rc1", "1.11.5"}, {"1.12.6", "1.12.6"}, {"1.13.0", "1.12.6"}} {
		put(t, cfg.Mirror, "tofu/"+step[0]+"/tofu", step[0])
		lease, err := open(t, cfg).Engine(t.Context(), record.Tofu)
		require.NoError(t, err)
		require.Equal(t, step[1], lease.Version)
		lease.Release()
	}
}

func TestAnEngineOnPathServesWithoutMicromamba(t *testing.T) {
	cfg, err := ConfigFromEnv()
	require.NoError(t, err)
	cfg.Sources = []string{Conda}
	shared, err := New(cfg)
	require.NoError(t, err)
	tofu, err := shared.Engine(t.Context(), record.Tofu)
	require.NoError(t, err)
	defer tofu.Release()
	launcher, err := shared.Launcher(t.Context())
	require.NoError(t, err)
	bin := t.TempDir()
	require.NoError(t, os.Symlink(tofu.Path, filepath.Join(bin, "tofu")))
	t.Setenv("PATH", bin)

	for pin, serves := range map[string]bool{"": true, tofu.Version: true, "1.6.0": false} {
		tc := open(t, Config{Sources: []string{Conda}, Engines: map[record.Engine]string{record.Tofu: pin}})
		tc.launcher.Store(launcher)
		lease, err := tc.Engine(t.Context(), record.Tofu)
		if !serves {
			require.ErrorContains(t, err, "is version "+tofu.Version)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, record.Build{Name: "tofu", Version: tofu.Version, Source: OnPath, SHA256: tofu.SHA256}, lease.Build)
		lease.Release()
	}
}
