package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
)

func init() { register(newLearnCommand) }

// maxRecording is the size of the largest file that learn reads.
const maxRecording = 256 << 20

func newLearnCommand() *cobra.Command {
	var least int
	cmd := &cobra.Command{
		Use:   "learn FILE...",
		Short: "Turn traffic with the real Azure into rules for the simulated one",
		Long: "Learn replays the writes in azurerm's TF_LOG=DEBUG logs, or in recordings of tests, and prints rules for what the\n" +
			"simulator answers otherwise than Azure did. They hold no ids, names or secrets. Save them in REPRODESK_RULES_DIR.",
		Example: "  reprodesk learn debug.log > learned.hcl",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if least < 1 {
				return errors.New("--recordings must be at least 1")
			}
			recordings, err := replayFiles(files)
			if err != nil {
				return err
			}
			return printLessons(cmd, recordings, least)
		},
	}
	cmd.Flags().IntVar(&least, "recordings", 1, "the number of files in which a fact must be seen")
	return cmd
}

func replayFiles(files []string) (recordings []learn.Recording, err error) {
	book, err := azure.Rules()
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		if info, err := os.Stat(name); err == nil && info.Size() > maxRecording {
			return nil, fmt.Errorf("%s is larger than %d MB; split it", name, maxRecording>>20)
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		traffic, err := learn.Read(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		recordings = append(recordings, learn.Replay(book, filepath.Base(name), traffic))
	}
	return recordings, nil
}

// printLessons writes the rules to standard output, and all else to standard error.
func printLessons(cmd *cobra.Command, recordings []learn.Recording, least int) error {
	var score learn.Score
	for _, r := range recordings {
		for _, sample := range r.Scored() {
			score.Add(sample)
		}
	}
	cmd.PrintErrf("With the present rules: %s.\n", score)
	for _, c := range learn.Audit(recordings) {
		if c.Disagree > c.Agree {
			cmd.PrintErrf("Azure disagrees with the rule %q about %s. To correct it, write one of the same name.\n", c.Rule, c.Path)
		}
	}
	namespaces := learn.Rules(recordings, least)
	if len(namespaces) == 0 {
		cmd.PrintErrln("There is nothing to learn.")
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		if _, err := io.WriteString(cmd.OutOrStdout(), namespaces[namespace]); err != nil {
			return err
		}
	}
	return nil
}
