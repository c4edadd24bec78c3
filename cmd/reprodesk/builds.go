package main

import (
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// openToolchain opens the build cache. Downloads show on standard error.
func openToolchain(cmd *cobra.Command) (*toolchain.Toolchain, error) {
	cfg, err := toolchain.ConfigFromEnv()
	if err != nil {
		return nil, err
	}
	cfg.Progress = func(line string) { cmd.PrintErrln(printable(line)) }
	return toolchain.New(cfg)
}

// openReproducer opens the build cache and the sandbox. Without a sandbox its error names the cure.
func openReproducer(cmd *cobra.Command) (*reproduce.Reproducer, error) {
	tc, err := openToolchain(cmd)
	if err != nil {
		return nil, err
	}
	r, err := runner.New(cmd.Context(), tc)
	if err != nil {
		return nil, err
	}
	return reproduce.New(r), nil
}
