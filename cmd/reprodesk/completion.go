package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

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
				_ = cmd.RegisterFlagCompletionFunc(f.Name, values) // fails only for a flag that has its own
			}
		})
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}
