package main

import (
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// openToolchain opens the build cache. Downloads show on standard error.
func openToolchain(cmd *cobra.Command) (*toolchain.Toolchain, error) {
	cfg, err := toolchain.ConfigFromEnv()
	if err != nil {
		return nil, err
	}
	cfg.Progress = progressOf(cmd)
	return toolchain.New(cfg)
}

func progressOf(cmd *cobra.Command) func(string) {
	return func(line string) { cmd.PrintErrln(printable(line)) }
}

// openReproducer opens the build cache and the sandbox. Without a sandbox its error names the cure.
func openReproducer(cmd *cobra.Command) (*reproduce.Reproducer, error) {
	job, err := openCommits(cmd, "", lab.Options{})
	return job.Reproducer, err
}

// openCommits is openReproducer with the provider's checkout, if REPRODESK_CHECKOUTS has one.
func openCommits(cmd *cobra.Command, provider string, opts lab.Options) (commits.Job, error) {
	return openCommitsIn(cmd, provider, "", opts)
}

// openCommitsIn takes the checkout in dir instead, unless that is empty.
func openCommitsIn(cmd *cobra.Command, provider, dir string, opts lab.Options) (commits.Job, error) {
	tc, err := openToolchain(cmd)
	if err == nil {
		tc, err = tc.For(provider, dir, progressOf(cmd))
	}
	if err != nil {
		return commits.Job{}, err
	}
	return commits.Open(cmd.Context(), tc, provider, opts)
}
