package main

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

func init() { register(newServeCommand) }

type serveFlags struct {
	workers
	addr, publicURL   string
	noWorkers, noLink bool
	site              web.Config
}

func newServeCommand() *cobra.Command {
	var s serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the dashboard and the webhook, and run jobs",
		Long: "Serve runs the dashboard until it is stopped. Anybody who reaches it can read what is public.\n" +
			"To write, open the one-time link that it prints to a terminal, or one from 'reprodesk sign-in'.",
		Example: "  reprodesk serve\n  reprodesk serve --addr :8080 --public-url https://desk.example.com --no-workers",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return s.serve(cmd) },
	}
	cmd.Flags().StringVar(&s.addr, "addr", defaultAddr, "`host:port` to listen on")
	cmd.Flags().StringVar(&s.publicURL, "public-url", "", "the `URL` under which a proxy serves the desk; no other name is answered")
	cmd.Flags().BoolVar(&s.noWorkers, "no-workers", false, "leave the jobs to 'reprodesk worker'")
	cmd.Flags().BoolVar(&s.noLink, "no-sign-in-link", false, "print no link, even to a terminal; 'reprodesk sign-in' makes one")
	cmd.Flags().BoolVar(&s.site.Sessions.RequireSignIn, "require-sign-in", false, "show nothing, public or not, without sign-in or a token")
	cmd.Flags().String("github-client-id", "",
		"let people sign in through the OAuth app with this `id`; its secret is REPRODESK_GITHUB_CLIENT_SECRET")
	addDataDirFlag(cmd)
	s.addFlags(cmd)
	return cmd
}

func (s *serveFlags) serve(cmd *cobra.Command) error {
	site := &s.site
	site.Missing, site.AnyHost, site.WebhookSecret = s.lacks, !onLoopback(s.addr), secretOf("REPRODESK_WEBHOOK_SECRET")
	if s.publicURL != "" {
		public, err := parsePublicURL(s.publicURL)
		if err != nil {
			return err
		}
		s.publicURL = public.String()
		site.Hosts, site.AnyHost = []string{strings.ToLower(public.Hostname())}, false
		site.Sessions.Secure = public.Scheme == "https"
	}
	listener, err := listen(cmd, "addr", s.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	return withDesk(cmd, &s.workers, func(d *desk.Desk) error { return s.serveOn(cmd, listener, d) })
}

func (s *serveFlags) serveOn(cmd *cobra.Command, listener net.Listener, d *desk.Desk) (err error) {
	site := s.site
	if site.Sessions.OAuth, err = signInWithGitHub(cmd, d.Syncer.GitHub); err != nil {
		return err
	}
	site.Desk, site.NoMetrics = d, cmd.Flags().Changed("metrics-addr")
	address, signIn := cmp.Or(s.publicURL, localURL(listener)), "To sign in as an admin, run: reprodesk sign-in"
	if err := d.Accounts().NoteSite(cmd.Context(), address); err != nil {
		return fmt.Errorf("storing the desk's address: %w", err)
	}
	if !s.noLink && isTerminal(cmd.OutOrStdout()) {
		link, err := auth.NewLink(cmd.Context(), d.Accounts())
		if err != nil {
			return err
		}
		signIn = "Sign in as an admin, once and within a day: " + address + link
	}
	group, ctx := errgroup.WithContext(cmd.Context())
	group.Go(func() error { return serveHTTP(ctx, listener, web.New(site)) })
	fmt.Fprintf(cmd.OutOrStdout(), "Reprodesk is at %s\n%s\n", address, signIn)
	if !s.noWorkers {
		group.Go(func() error { return s.runAsAble(ctx, cmd) })
	}
	return group.Wait()
}
