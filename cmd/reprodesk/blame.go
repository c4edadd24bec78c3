package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/record"
)

func init() { register(newBlameCommand) }

func newBlameCommand() *cobra.Command {
	var flags jobFlags
	var good, bad string
	cmd := &cobra.Command{
		Use:   "blame DIR --good REF --bad REF",
		Short: "Find the commit that introduced or fixed a bug",
		Long: "Blame compiles commits from the provider's checkout in REPRODESK_CHECKOUTS, and runs the saved scenario on them.\n" +
			"If the good ref is the older it finds what introduced the bug, and otherwise what fixed it.",
		Example: "  reprodesk blame repro --bad 3.74.0 --good 3.75.0\n  reprodesk blame repro --good 3.5.1 --bad main --json",
		Args:    oneArgument("a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.options(cmd)
			if err == nil && (good == "" || bad == "") {
				err = errors.New("blame needs --good and --bad, each a release, a branch or a commit")
			}
			if err != nil {
				return err
			}
			c, _, err := bundle.Load(args[0], flags.provider)
			if err != nil {
				return err
			}
			job, err := openCommits(cmd, c.Candidate.Scenario.Provider, opts)
			if err != nil {
				return err
			}
			blame, err := job.Blame(cmd.Context(), c, good, bad)
			if err != nil {
				return err
			}
			if flags.asJSON {
				return writeJSON(cmd.OutOrStdout(), summarizeBlame(blame))
			}
			return printBlame(cmd.OutOrStdout(), blame)
		},
	}
	cmd.Flags().StringVar(&good, "good", "", "a release, branch or commit that does not have the bug, as a `ref`")
	cmd.Flags().StringVar(&bad, "bad", "", "a `ref` that has it")
	addProviderFlag(cmd, &flags.provider)
	addEngineFlag(cmd, &flags.engine)
	addJSONFlag(cmd, &flags.asJSON)
	return cmd
}

// blameSummary is what `blame --json` prints. It has either Commit or Commits.
type blameSummary struct {
	Commit      string          `json:"commit,omitempty"`
	Subject     string          `json:"subject,omitempty"`
	PullRequest int32           `json:"pull_request,omitempty"`
	Commits     []string        `json:"commits,omitempty"`
	Doubt       string          `json:"doubt,omitempty"`
	Fixes       bool            `json:"fixes"`
	Builds      int             `json:"builds"`
	Evidence    record.Evidence `json:"evidence"`
}

func summarizeBlame(b commits.Blame) blameSummary {
	s := blameSummary{Doubt: b.Doubt, Fixes: b.Fixes, Builds: b.Builds, Evidence: b.Evidence}
	if len(b.Commits) == 1 {
		s.Commit, s.Subject, s.PullRequest = b.Commits[0].Hash, b.Commits[0].Subject, b.Commits[0].PullRequest
		return s
	}
	for _, c := range b.Commits {
		s.Commits = append(s.Commits, c.Hash)
	}
	return s
}

func printBlame(w io.Writer, b commits.Blame) error {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s It took %s.\n\n", b.Sentence(), english.Plural(b.Builds, "build", ""))
	for _, c := range b.Commits {
		fmt.Fprintf(&out, "  %s  %s\n", c.Hash, c.Subject)
	}
	_, err := io.WriteString(w, printable(out.String()))
	return err
}
