package main

import (
	"fmt"

	"github.com/spf13/cobra"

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
