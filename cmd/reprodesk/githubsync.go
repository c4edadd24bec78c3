package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/pages"
	"github.com/reprodesk/reprodesk/web/webhook"
)

// followGitHub gives a host's workers their jobs on GitHub, and its site, if it has
// one, the webhook and the repositories' pages. The workers' store must be set.
func followGitHub(cmd *cobra.Command, w *workers, site *web.Config) error {
	client, err := openGitHub(cmd, shortWait)
	if err != nil {
		return err
	}
	syncer := &githubsync.Syncer{Store: w.tracker.Store, GitHub: client}
	w.config.Syncer, w.tracker.Examples = syncer, client.Examples
	if site == nil {
		return nil
	}
	builds, err := openToolchain(cmd)
	if err != nil {
		return err
	}
	secret := strings.TrimSpace(os.Getenv("REPRODESK_WEBHOOK_SECRET"))
	site.Mount = func(e *echo.Echo) { webhook.Mount(e, syncer.Store, secret) }
	site.Pages.GitHub = pages.GitHub{Syncer: syncer, Builds: builds, HasSecret: secret != ""}
	site.Pages.Fetch = func(ctx context.Context, url string) (thread.Thread, error) {
		return client.Thread(ctx, url, func(err error) { slog.Info("a linked file is not read", "error", err) })
	}
	site.Pages.Sessions.GitHub, err = signInWithGitHub(cmd, syncer)
	return err
}

// signInWithGitHub returns nil unless the command has a --github-client-id.
func signInWithGitHub(cmd *cobra.Command, syncer *githubsync.Syncer) (*auth.GitHub, error) {
	id, _ := cmd.Flags().GetString("github-client-id")
	secret := strings.TrimSpace(os.Getenv("REPRODESK_GITHUB_CLIENT_SECRET"))
	switch {
	case id == "":
		return nil, nil //nolint:nilnil // none is a setting, and no failure
	case secret == "":
		return nil, errors.New("--github-client-id needs that app's secret in REPRODESK_GITHUB_CLIENT_SECRET")
	case syncer.GitHub.Anonymous():
		return nil, errors.New("--github-client-id needs REPRODESK_GITHUB_TOKEN or a GitHub App too: GitHub tells roles to nobody else")
	}
	return &auth.GitHub{OAuth: syncer.GitHub.OAuth(id, secret), Syncer: syncer}, nil
}
