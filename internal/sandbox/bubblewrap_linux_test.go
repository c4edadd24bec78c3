package sandbox_test

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// Package toolchain imports the sandbox, so only a test outside the package can use it.
func init() {
	sandbox.FetchBubblewrap = func(ctx context.Context) (string, error) {
		config, err := toolchain.ConfigFromEnv()
		if err != nil {
			return "", err
		}
		config.Sources = []string{toolchain.Conda}
		tc, err := toolchain.New(config)
		if err != nil {
			return "", err
		}
		return tc.Program(ctx, "bubblewrap", "bwrap")
	}
}
