package main

import (
	"context"
	"log/slog"
	"os"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/follow"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web"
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
	follower := &follow.Follower{Store: w.tracker.Store, GitHub: client}
	w.config.Follower, w.tracker.Examples = follower, client.Examples
	if site == nil {
		return nil
	}
	builds, err := openToolchain(cmd)
	if err != nil {
		return err
	}
	secret := strings.TrimSpace(os.Getenv("REPRODESK_WEBHOOK_SECRET"))
	site.Mount = func(e *echo.Echo) { webhook.Mount(e, follower.Store, secret) }
	site.Pages.GitHub = pages.GitHub{Follower: follower, Builds: builds, HasSecret: secret != ""}
	site.Pages.Fetch = func(ctx context.Context, url string) (thread.Thread, error) {
		return client.Thread(ctx, url, func(err error) { slog.Info("a linked file is not read", "reason", err) })
	}
	return nil
}
