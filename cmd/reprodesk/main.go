// Command reprodesk reproduces bug reports on Terraform providers, and tracks their fixes.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// commands makes each subcommand. A command's own file registers it.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

func main() {
	os.Exit(execute())
}

func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	root := newRootCommand()
	if err := root.ExecuteContext(ctx); err != nil {
		root.PrintErrln("reprodesk:", printable(err.Error()))
		return 1
	}
	return 0
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reprodesk",
		Short: "Reproduce bug reports on Terraform providers, and track their fixes",
		Long: "Reprodesk turns a bug report into a minimal configuration, runs it in a sandbox with no cloud account,\n" +
			"and measures which provider versions show the bug.\n\n" +
			"Every flag can be set by a variable: --data-dir by REPRODESK_DATA_DIR, and so on.\n" +
			"Every variable can be read from a file: REPRODESK_GITHUB_TOKEN from the one that REPRODESK_GITHUB_TOKEN_FILE names.",
		Example:           "  reprodesk demo\n  reprodesk reproduce issue.md --out repro\n  reprodesk run repro --versions all",
		Version:           programVersion(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return applySettings(cmd) },
	}
	addLogFlags(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command())
	}
	addCompletions(root)
	return root
}

// releaseVersion is set by `make release`. `go install` leaves its own in the build's information.
var releaseVersion string

func programVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
