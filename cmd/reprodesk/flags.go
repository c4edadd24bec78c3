package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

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

// period is a flag's length of time. Unlike Go's own it takes days, and is never negative.
type period time.Duration

func (p *period) Type() string { return "period" }

func (p *period) String() string {
	if *p == 0 {
		return "0"
	}
	return time.Duration(*p).String()
}

func (p *period) Set(text string) error {
	length, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16) // more would overflow
		length = time.Duration(n) * 24 * time.Hour
	}
	if err != nil || length < 0 {
		return errors.New("write a length of time like 90m, 12h or 30d")
	}
	*p = period(length)
	return nil
}

func addPeriodFlag(cmd *cobra.Command, length *time.Duration, name string, byDefault time.Duration, usage string) {
	*length = byDefault
	cmd.Flags().Var((*period)(length), name, usage)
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
