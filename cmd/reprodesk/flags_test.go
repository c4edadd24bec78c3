package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPeriods(t *testing.T) {
	var length time.Duration
	cmd := new(cobra.Command)
	addPeriodFlag(cmd, &length, "for", time.Hour, "")
	for text, want := range map[string]time.Duration{"0": 0, "90m": 90 * time.Minute, "30d": 720 * time.Hour} {
		require.NoError(t, cmd.Flags().Set("for", text))
		assert.Equal(t, want, length)
	}
	for _, text := range []string{"", "30", "-1h", "-1d", "1.5d", "999999d", "a week"} {
		assert.Error(t, cmd.Flags().Set("for", text), text)
	}
}

func TestAVariableFillsAFlagThatWasNotGiven(t *testing.T) {
	t.Setenv("REPRODESK_PARALLEL", " 4\r")
	t.Setenv("REPRODESK_KEEP_RUNS", "1d")
	flags := newWorkerCommand().Flags()
	require.NoError(t, flags.Parse([]string{"--keep-runs", "2h"}))
	require.NoError(t, flagsFromEnvironment(flags))
	assert.Equal(t, "4", flags.Lookup("parallel").Value.String())
	assert.Equal(t, "2h", flags.Lookup("keep-runs").Value.String())
}

func TestASlipInTheDataFolderMakesNoDesk(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "slip")
	for _, command := range []string{"sign-in", "token create bot", "token list", "backup -"} {
		printed, status := runProgram(t, append(strings.Fields(command), "--data-dir", dir)...)
		assert.Equal(t, 1, status, command)
		assert.Contains(t, printed, "there is no desk", command)
	}
	assert.NoDirExists(t, dir)
}
