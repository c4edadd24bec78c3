package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

var exampleCall = regexp.MustCompile(`(?m)(?:^|\s)reprodesk ([^|>#\n]+)`)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		assert.Contains(t, cmd.Example, cmd.CommandPath(), "%s needs an Example", cmd.CommandPath())
		for _, call := range exampleCall.FindAllStringSubmatch(cmd.Example, -1) {
			found, args, err := newRootCommand().Find(strings.Fields(call[1]))
			if assert.NoError(t, err, call[0]) {
				assert.NoError(t, found.ParseFlags(args), call[0])
			}
		}
	})
}

func TestVersionCompletionAndBadLogFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--version":                        `^reprodesk version \S+\n$`,
		"completion bash":                  "__start_reprodesk",
		"__complete run --engine t":        `^tofu\nterraform\n:4`,
		"__complete doctor --log-format j": `json\n:4`,
		"inspect absent --log-level loud":  "choose debug, info, warn or error",
		"inspect absent --log-format xml":  "choose text or json",
		"inspect absent --log-format json": `^\{"time":.*"level":"ERROR","msg":"open absent: no such file`,
	} {
		printed, _ := runProgram(t, strings.Fields(args)...)
		assert.Regexp(t, want, printed, args)
	}
}
