package main

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/web/monitor"
)

func init() {
	promauto.NewGauge(prometheus.GaugeOpts{
		Name: "reprodesk_build_info", Help: "The release of this process.", ConstLabels: prometheus.Labels{"version": programVersion()},
	}).Set(1)
}

func addMetricsFlag(cmd *cobra.Command) {
	cmd.Flags().String("metrics-addr", "", "a `host:port` of its own for /metrics, with /healthz and /readyz")
}

// serveMetrics serves on --metrics-addr, if that is given, until stop is called.
func serveMetrics(cmd *cobra.Command, d *desk.Desk) (stop func(), err error) {
	addr, _ := cmd.Flags().GetString("metrics-addr")
	if addr == "" {
		return func() {}, nil
	}
	listener, err := listen(cmd, "metrics-addr", addr)
	if err != nil {
		return nil, err
	}
	cmd.PrintErrf("Metrics are on %s/metrics\n", localURL(listener))
	ctx, cancel := context.WithCancel(cmd.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := serveHTTP(ctx, listener, monitor.Handler(d)); err != nil {
			cmd.PrintErrln("reprodesk:", err)
		}
	}()
	return func() { cancel(); <-ended }, nil
}
