// Package monitor answers an operator's probes: whether the process lives,
// whether it can work, and its Prometheus metrics.
package monitor

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// probeTimeout answers before the usual prober gives up, so that it learns why.
const probeTimeout = 4 * time.Second

// MountProbes adds /healthz and /readyz.
func MountProbes(e *echo.Echo, d *desk.Desk) {
	// This does not ask the database, since restarting the process would not cure an outage there.
	e.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	e.GET("/readyz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), probeTimeout)
		defer cancel()
		if err := d.Ready(ctx); err != nil {
			return c.String(http.StatusServiceUnavailable, err.Error()+"\n")
		}
		return c.String(http.StatusOK, "ok\n")
	})
}

// Handler serves the probes and the metrics, and nothing else.
func Handler(d *desk.Desk) http.Handler {
	e := echo.New()
	MountProbes(e, d)
	e.GET("/metrics", Metrics(d, workflow.Admins))
	return e
}
