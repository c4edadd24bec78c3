package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/internal/store"
)

// shortWait is the longest rate limit that is sat out where something else waits.
const shortWait = 90 * time.Second

// addGitHubFlags has no flag for the token, which other users could read in the list of processes.
func addGitHubFlags(cmd *cobra.Command) {
	cmd.Flags().String("github-url", github.DefaultURL, "`URL` of GitHub or GitHub Enterprise; its token is REPRODESK_GITHUB_TOKEN")
	cmd.Flags().Int64("github-app-id", 0, "sign in as the GitHub App with this `id`, and not with a token")
	cmd.Flags().String("github-app-key", "", "`file` with that App's private key")
}

// openGitHub sends no request. The client's waits show on standard error.
func openGitHub(cmd *cobra.Command, patience time.Duration) (*github.Client, error) {
	cfg := github.Config{Token: os.Getenv("REPRODESK_GITHUB_TOKEN"), Patience: patience}
	cfg.URL, _ = cmd.Flags().GetString("github-url")
	cfg.AppID, _ = cmd.Flags().GetInt64("github-app-id")
	if path, _ := cmd.Flags().GetString("github-app-key"); path != "" {
		var err error
		if cfg.AppKey, err = os.ReadFile(path); err != nil {
			// The cause would quote the path, and people put the key itself there.
			return nil, errors.New("--github-app-key names no file that can be read: give the path of the App's .pem file")
		}
	}
	cfg.Wait = func(ctx context.Context, d time.Duration, why string) error {
		cmd.PrintErrf("Waiting %s: %s\n", d.Round(time.Second/2), printable(why))
		return pause.For(ctx, d)
	}
	return github.New(cfg)
}

// openDesk joins the database to GitHub, and gives both to this host's workers.
func openDesk(cmd *cobra.Command, s *store.Store, w *workers) (*desk.Desk, error) {
	client, err := openGitHub(cmd, shortWait)
	if err != nil {
		return nil, err
	}
	w.tracker.Store, w.tracker.Files, w.config.Syncer = s, client.Files, &githubsync.Syncer{Store: s, GitHub: client}
	if w.tracker.Model, err = openModel(); err != nil {
		return nil, err
	}
	builds, err := openToolchain(cmd)
	return desk.New(w.config.Syncer, builds), err
}

func secretOf(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// signInWithGitHub returns nil unless the command has a --github-client-id.
func signInWithGitHub(cmd *cobra.Command, client *github.Client) (*github.OAuth, error) {
	id, _ := cmd.Flags().GetString("github-client-id")
	switch secret := secretOf("REPRODESK_GITHUB_CLIENT_SECRET"); {
	case id == "":
		return nil, nil
	case secret == "":
		return nil, errors.New("--github-client-id needs that app's secret in REPRODESK_GITHUB_CLIENT_SECRET")
	case client.Anonymous():
		return nil, errors.New("--github-client-id needs REPRODESK_GITHUB_TOKEN or a GitHub App too: GitHub tells roles to nobody else")
	default:
		return client.OAuth(id, secret), nil
	}
}
