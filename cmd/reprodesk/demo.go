package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

func init() { register(newDemoCommand) }

func newDemoCommand() *cobra.Command {
	var addr string
	var count int
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show the dashboard on sample reports, reproduced for real",
		Long: "Demo loads sample reports and reproduces them on this machine while the pages show the progress.\n" +
			"It listens on loopback only and needs no sign-in. Its results are kept for the next start.",
		Example: "  reprodesk demo\n  reprodesk demo --samples 3 --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return demo(cmd, addr, count) },
	}
	cmd.Flags().StringVar(&addr, "addr", defaultAddr, "loopback `host:port` to listen on")
	cmd.Flags().IntVar(&count, "samples", len(samples), "the `number` of samples to load, the quick ones first")
	// This replaces the root's flag to get a quieter default, since the pages show each job.
	cmd.Flags().String("log-level", "warn", "the lowest `level` to log: debug, info, warn or error")
	addDataDirFlag(cmd)
	addGitHubFlags(cmd)
	return cmd
}

func demo(cmd *cobra.Command, addr string, count int) error {
	listener, err := listenForDemo(cmd, addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	w := workers{needEngine: true}
	db, done, err := openStore(cmd)
	if err != nil {
		if cmd.Context().Err() != nil {
			return err
		}
		return errors.New("the demo cannot start:" + listed(append([]error{err}, w.prepare(cmd.Context(), cmd)...)))
	}
	defer done()
	blamed, err := loadSamples(cmd.Context(), db, count)
	if err != nil {
		return err
	}
	site := web.Config{Sessions: auth.Sessions{Open: true}, Missing: w.lacks, WebhookSecret: secretOf("REPRODESK_WEBHOOK_SECRET")}
	if site.Desk, err = openDesk(cmd, db, &w); err != nil {
		return err
	}
	if count >= len(samples) {
		if err := probeForDemo(cmd.Context(), site.Desk); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(cmd.Context())
	group.Go(func() error { return serveHTTP(ctx, listener, web.New(site)) })
	fmt.Fprintf(cmd.OutOrStdout(), "The demo is at %s\nIts samples are being reproduced on this machine. Ctrl-C stops it.\n",
		localURL(listener))
	group.Go(func() error { return w.runAsAble(ctx, cmd) })
	if blamed != 0 {
		group.Go(func() error {
			if err := blameForDemo(ctx, site.Desk, blamed); err != nil && ctx.Err() == nil {
				slog.Warn("the demo goes on without a commit to blame", "error", err)
			}
			return nil
		})
	}
	return group.Wait()
}

// listenForDemo takes any free port where the default one is in use.
func listenForDemo(cmd *cobra.Command, addr string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(addr); err == nil && !onLoopback(addr) {
		return nil, fmt.Errorf("the demo has no sign-in, so it listens on loopback only, and not on %q: use %s, or `reprodesk serve`",
			addr, defaultAddr)
	}
	listener, err := listen(cmd, "addr", addr)
	if errors.Is(err, syscall.EADDRINUSE) && !cmd.Flags().Changed("addr") {
		return listen(cmd, "addr", "127.0.0.1:0")
	}
	return listener, err
}
