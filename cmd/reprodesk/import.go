package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func init() { register(newImportCommand) }

func newImportCommand() *cobra.Command {
	var options ingest.Options
	cmd := &cobra.Command{
		Use:   "import FILE|URL...",
		Short: "Store saved threads, and queue them to be reproduced",
		Long: "Import stores each thread and queues it for 'reprodesk serve' or 'reprodesk worker'.\n" +
			"The same issue again is updated in place. A bad file is reported and stops no other; the exit status is then 1.",
		Example: "  reprodesk import issue.md saved/*.json",
		Args:    someArguments("thread files"),
		RunE:    func(cmd *cobra.Command, args []string) error { return importThreads(cmd, args, options) },
	}
	addProviderFlag(cmd, &options.Provider)
	cmd.Flags().StringVar(&options.Assertion, "assert", "", "an HCL `condition` that holds on a healthy build, for a wrong value")
	cmd.Flags().BoolVar(&options.Public, "public", false, "let visitors see these files; an issue's URL is as public as its repository")
	addDataDirFlag(cmd)
	addGitHubFlags(cmd)
	return cmd
}

func importThreads(cmd *cobra.Command, args []string, options ingest.Options) (err error) {
	if options.Provider != "" {
		options.Provider, err = scenario.ParseProvider(options.Provider)
	}
	if err == nil && options.Assertion != "" {
		err = triage.CheckAssertion(options.Assertion)
	}
	if err != nil {
		return err
	}
	s, done, err := openStore(cmd)
	if err != nil {
		return err
	}
	defer done()
	failed := 0
	for _, arg := range args {
		var stored ingest.Stored
		var t thread.Thread
		options.Fetched = github.IsURL(arg)
		err := panics.Catch(func() (err error) { t, err = readThread(cmd, arg); return err })
		if errors.Is(err, panics.ErrCaught) {
			err = fmt.Errorf("%s: %w", arg, err)
		} else if err == nil {
			if stored, err = ingest.Import(cmd.Context(), s, t, options); err != nil {
				err = fmt.Errorf("%s: %w", arg, err)
			}
		}
		switch {
		case err == nil:
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, at /issues/%d\n", printable(arg), importWords(stored), stored.IssueID)
		case cmd.Context().Err() != nil:
			return err
		default:
			failed++
			cmd.PrintErrln("reprodesk:", printable(err.Error()))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d could not be imported", failed, len(args))
	}
	return nil
}

func importWords(stored ingest.Stored) string {
	switch {
	case stored.Synced:
		return "left aside, as GitHub keeps this issue up to date"
	case stored.Unreadable:
		return "stored, but a fault in Reprodesk itself kept it from being read"
	case stored.New && stored.Queued:
		return "stored and queued"
	case stored.New:
		return "stored, with nothing to run"
	case stored.Queued:
		return "updated and queued again"
	}
	return "stored already, with no new fact"
}
