// Package runnertest gives tests the real engine, providers and sandbox. Builds
// come from conda-forge alone, into the user's own cache.
package runnertest

import (
	"context"
	"sync"
	"testing"

	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

var (
	sharedToolchain = sync.OnceValues(func() (*toolchain.Toolchain, error) {
		config, err := toolchain.ConfigFromEnv()
		if err != nil {
			return nil, err
		}
		config.Sources = []string{toolchain.Conda}
		return toolchain.New(config)
	})
	sharedRunner = sync.OnceValues(func() (*runner.Runner, error) {
		tc, err := sharedToolchain()
		if err != nil {
			return nil, err
		}
		return runner.New(context.Background(), tc)
	})
)

// Toolchain returns the toolchain that all tests of the process share.
func Toolchain(tb testing.TB) *toolchain.Toolchain {
	tb.Helper()
	tc, err := sharedToolchain()
	if err != nil {
		tb.Fatal(err)
	}
	return tc
}

// Runner returns the runner that all tests of the process share.
func Runner(tb testing.TB) *runner.Runner {
	tb.Helper()
	r, err := sharedRunner()
	if err != nil {
		tb.Fatal(err)
	}
	return r
}
