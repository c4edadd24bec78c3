package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/monitor"
)

const defaultAddr = "127.0.0.1:8080"

// listen opens the address that a flag gave.
func listen(cmd *cobra.Command, flag, addr string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fmt.Errorf("--%s %q is no address: write it like %s", flag, addr, defaultAddr)
	}
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --%s", err, flag)
	}
	return listener, nil
}

// parsePublicURL reads --public-url, and drops a final slash.
func parsePublicURL(text string) (*url.URL, error) {
	public, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil || public.Hostname() == "" || (public.Scheme != "http" && public.Scheme != "https") ||
		public.String() != public.Scheme+"://"+public.Host {
		return nil, fmt.Errorf("--public-url %q is no URL of a whole site: write it like https://desk.example.com", text)
	}
	return public, nil
}

func onLoopback(addr string) bool {
	host, _, _ := net.SplitHostPort(addr)
	return auth.IsLoopback(host)
}

// localURL is the address at which this machine's browser finds the listener.
func localURL(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// serveHTTP serves until ctx ends, and gives the requests under way a moment to finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := newServer(handler)
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return fmt.Errorf("serving the pages: %w", err)
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close() // A browser holds connections that it has not used yet.
}

func newServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute}
}

func init() {
	promauto.NewGauge(prometheus.GaugeOpts{
		Name: "reprodesk_build_info", Help: "The release of this process.", ConstLabels: prometheus.Labels{"version": programVersion()},
	}).Set(1)
}

func addMetricsFlag(cmd *cobra.Command) {
	cmd.Flags().String("metrics-addr", "", "a `host:port` of its own for /metrics, with /healthz and /readyz")
}

// withDesk opens the desk for a command that runs until it is stopped. Meanwhile it serves --metrics-addr, if that is given.
func withDesk(cmd *cobra.Command, w *workers, run func(*desk.Desk) error) error {
	s, done, err := openStore(cmd)
	if err != nil {
		return err
	}
	defer done()
	d, err := openDesk(cmd, s, w)
	if err != nil {
		return err
	}
	if addr, _ := cmd.Flags().GetString("metrics-addr"); addr != "" {
		listener, err := listen(cmd, "metrics-addr", addr)
		if err != nil {
			return err
		}
		cmd.PrintErrf("Metrics are on %s/metrics\n", localURL(listener))
		server := newServer(monitor.Handler(d))
		defer server.Close()
		go func() { _ = server.Serve(listener) }() // It ends when the server is closed.
	}
	return run(d)
}
