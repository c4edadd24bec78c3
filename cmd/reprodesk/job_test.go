package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	samples, _ := filepath.Abs("samples")
	cache := runnertest.Toolchain(t).CacheDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			// micromamba needs this machine's own settings to reach conda-forge.
			path := env.Getenv("PATH")
			env.Vars = append(append(env.Vars, os.Environ()...),
				"PATH="+path, "SAMPLES="+samples, "REPRODESK_SOURCES=conda", "REPRODESK_CACHE_DIR="+cache)
			program := []byte("\x7fELF\x02\x01\x01\x00\x00\x00\x03\x00>\x00\x01\x00\x00\x00\x90\x10")
			if err := os.WriteFile(filepath.Join(env.WorkDir, "binary.md"), program, 0o600); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "huge.md"), make([]byte, thread.MaxBytes+1), 0o600)
		},
	})
}
