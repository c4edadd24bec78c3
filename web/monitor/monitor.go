// Package monitor answers an operator's probes: whether the process lives,
// whether it can work, and its Prometheus metrics.
package monitor

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// probeTimeout answers before the usual prober gives up, so that it learns why.
const probeTimeout = 4 * time.Second

// MountProbes adds /healthz and /readyz.
func MountProbes(e *echo.Echo, s *store.Store) {
	// No database here: restarting the process would not cure its outage.
	e.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	e.GET("/readyz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), probeTimeout)
		defer cancel()
		schema, err := s.Schema(ctx)
		switch {
		case err != nil:
			slog.Warn("not ready", "error", err)
			return c.String(http.StatusServiceUnavailable, "Postgres does not answer\n")
		case errors.Is(schema.Check(), store.ErrNewerSchema):
			return c.String(http.StatusServiceUnavailable, "a newer release has migrated the database: upgrade this process\n")
		}
		return c.String(http.StatusOK, "ok\n")
	})
}

// Handler serves the probes and the metrics, and nothing else.
func Handler(s *store.Store) http.Handler {
	e := echo.New()
	MountProbes(e, s)
	e.GET("/metrics", Metrics(s, workflow.Admins))
	return e
}
