package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// applySettings runs before every command. The log starts even after a bad setting, since it must tell of that.
func applySettings(cmd *cobra.Command) error {
	return errors.Join(settingsFromFiles(), flagsFromEnvironment(cmd.Flags()), startLogs(cmd))
}

// flagsFromEnvironment fills each flag that was not given from its REPRODESK_ variable.
func flagsFromEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(f *pflag.Flag) {
		name := variableOf(f.Name)
		if value := os.Getenv(name); value != "" && !f.Changed && f.Name != "help" {
			if err := flags.Set(f.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(errs...)
}

func variableOf(flag string) string {
	return "REPRODESK_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// openToolchain opens the build cache. Downloads show on standard error.
func openToolchain(cmd *cobra.Command) (*toolchain.Toolchain, error) {
	cfg, err := toolchain.ConfigFromEnv()
	if err != nil {
		return nil, err
	}
	cfg.Progress = func(line string) { cmd.PrintErrln(printable(line)) }
	return toolchain.New(cfg)
}

// readThread reads the thread that an argument names: a file, an issue's URL, or "-" for standard input.
func readThread(cmd *cobra.Command, arg string) (thread.Thread, error) {
	if github.IsURL(arg) {
		return fetchThread(cmd, arg)
	}
	in := cmd.InOrStdin()
	if arg != "-" {
		file, err := os.Open(arg)
		if err != nil {
			return thread.Thread{}, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	t, err := thread.Read(in)
	if err != nil {
		return thread.Thread{}, fmt.Errorf("%s: %w", arg, err)
	}
	return t, nil
}

// printable keeps a stranger's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '\ufffd'
		}
		return r
	}, text)
}

// oneArgument accepts exactly one argument, and says what it should be.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes %s, and got %d arguments; see `%s --help`", cmd.Name(), what, len(args), cmd.CommandPath())
		}
		return nil
	}
}
