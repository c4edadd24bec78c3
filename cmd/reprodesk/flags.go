package main

import (
	"fmt"
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reprodesk/reprodesk/internal/record"
)

// These flags mean the same in every command that has them, as they share a variable.

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

func addProviderFlag(cmd *cobra.Command, provider *string) {
	cmd.Flags().StringVar(provider, "provider", "", "the provider, as `namespace/name`, where the input does not tell")
}

func addEngineFlag(cmd *cobra.Command, engine *record.Engine) {
	cmd.Flags().StringVar((*string)(engine), "engine", string(record.Tofu), "the `engine`: tofu or terraform")
}

// addPeriodFlag adds a length of time that, unlike Go's own, takes days and is never negative.
func addPeriodFlag(cmd *cobra.Command, length *time.Duration, name string, byDefault time.Duration, usage string) {
	*length = byDefault
	cmd.Flags().Var((*model.Duration)(length), name, usage)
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

// someArguments accepts one argument or more, and says what they should be.
func someArguments(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s takes one or more %s; see `%s --help`", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

var onlyFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// flagValues holds what the shell offers after a flag, in whichever command has it.
var flagValues = map[string]cobra.CompletionFunc{
	"as":         oneOf("zip", "test"),
	"data-dir":   onlyFolders,
	"engine":     oneOf("tofu", "terraform"),
	"log-format": oneOf("text", "json"),
	"log-level":  oneOf("debug", "info", "warn", "error"),
	"versions":   oneOf("bisect", "all"),
}

func addCompletions(cmd *cobra.Command) {
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(f *pflag.Flag) {
			if values, ok := flagValues[f.Name]; ok {
				_ = cmd.RegisterFlagCompletionFunc(f.Name, values) // This fails only if the flag has a completion already.
			}
		})
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}
