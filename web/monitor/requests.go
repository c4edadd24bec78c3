package monitor

import (
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var requestSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
	Name: "reprodesk_http_request_duration_seconds", Help: "How long requests took.",
}, []string{"method", "route", "status"})

// methods bounds a label whose value a stranger chooses.
var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// Observe times and logs each request. It notes the route and never the address,
// which can hold a sign-in token or a private repository's name.
func Observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started := time.Now()
		if err := next(c); err != nil {
			c.Error(err) // the status is known only once it is answered
		}
		method, route, status := c.Request().Method, cmp.Or(c.Path(), "none"), c.Response().Status
		if !slices.Contains(methods, method) {
			method = "other"
		}
		seconds := time.Since(started).Seconds()
		requestSeconds.WithLabelValues(method, route, strconv.Itoa(status)).Observe(seconds)
		slog.Debug("answered a request", "method", method, "route", route, "status", status, "seconds", seconds)
		return nil
	}
}
