package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func init() { register(newSyncCommand) }

type syncFlags struct {
	settings githubsync.Settings
	options  githubsync.SyncOptions
	wait     time.Duration
}

func newSyncCommand() *cobra.Command {
	var s syncFlags
	cmd := &cobra.Command{
		Use:   "sync OWNER/REPO...",
		Short: "Fetch a repository's issues from GitHub",
		Long: "Sync adds a repository and fetches its issues, comments, pull requests, milestones, releases and changelog.\n" +
			"It goes on from where it ended or was stopped. From then on 'reprodesk serve' keeps the repository up to date.\n" +
			"No old report runs until an admin accepts the estimate on the repository's page.",
		Example: "  REPRODESK_GITHUB_TOKEN=… reprodesk sync hashicorp/terraform-provider-random",
		Args:    someArguments("repositories, such as hashicorp/terraform-provider-random"),
		RunE:    s.run,
	}
	cmd.Flags().StringVar(&s.settings.Provider, "provider", "", "the provider, as `namespace/name` (default: from the repository's name)")
	cmd.Flags().StringVar((*string)(&s.settings.Engine), "engine", "", "the `engine`: tofu or terraform (default: as it was, at first tofu)")
	cmd.Flags().StringVar(&s.settings.Floor, "version-floor", "", "the oldest `version` to run unasked (default: the previous major)")
	cmd.Flags().BoolVar(&s.options.Full, "full", false, "fetch everything again, to find deleted issues and new reactions")
	addPeriodFlag(cmd, &s.wait, "max-wait", 61*time.Minute, "the longest rate limit to wait out")
	addGitHubFlags(cmd)
	addDataDirFlag(cmd)
	return cmd
}

func (s *syncFlags) run(cmd *cobra.Command, names []string) error {
	client, err := openGitHub(cmd, s.wait)
	if err != nil {
		return err
	}
	_, err = s.settings.Checked()
	for i := 0; err == nil && i < len(names); i++ {
		names[i], err = client.ParseRepository(names[i])
	}
	if err != nil {
		return err
	}
	db, done, err := openStore(cmd)
	if err != nil {
		return err
	}
	defer done()
	var shown time.Time
	s.options.Progress = func(line string) {
		if time.Since(shown) > time.Second {
			cmd.PrintErrln(printable(line))
			shown = time.Now()
		}
	}
	var failures []error
	for _, name := range names {
		failures = append(failures, s.sync(cmd, &githubsync.Syncer{Store: db, GitHub: client}, name))
		if cmd.Context().Err() != nil {
			return errors.New("stopped: run the same command again to go on from here")
		}
	}
	return errors.Join(failures...)
}

func (s *syncFlags) sync(cmd *cobra.Command, f *githubsync.Syncer, name string) error {
	ctx := cmd.Context()
	repository, err := f.Add(ctx, name, s.settings)
	if err != nil {
		return err
	}
	if err := f.Sync(ctx, repository.ID, s.options); err != nil {
		return fmt.Errorf("syncing %s: %w", repository.Name, err)
	}
	rows, err := f.Store.ListRepositories(ctx, store.ListRepositoriesParams{OnlyID: repository.ID, Audience: workflow.Admins})
	if err != nil || len(rows) == 0 {
		return err
	}
	backlog, err := f.Store.BacklogBugs(ctx, repository.ID)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s is up to date. Issues: %s, open: %s.\n", repository.Name,
		humanize.Comma(rows[0].Issues), humanize.Comma(rows[0].Open))
	if len(backlog) > 0 {
		fmt.Fprintf(out, "Open bugs not yet run: %s. Start `reprodesk serve`, and accept the estimate at /repositories/%d.\n",
			humanize.Comma(int64(len(backlog))), repository.ID)
	}
	return nil
}
