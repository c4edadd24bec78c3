package monitor

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// maxScrapes keeps strangers from filling the pool with counting.
const maxScrapes = 3

// Metrics serves this process's metrics and the database's census, as far as the audience may see them.
// Jobs, deliveries, syncs and the database's size count private repositories too. So a
// visitor gets those only while everything on the desk is public.
func Metrics(d *desk.Desk, audience workflow.Audience) echo.HandlerFunc {
	database := prometheus.NewRegistry()
	database.MustRegister(census{d, audience})
	visible := prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		all, err := prometheus.Gatherers{prometheus.DefaultGatherer, database}.Gather()
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		defer cancel()
		if audience < workflow.Admins && !d.AllIsPublic(ctx) {
			all = slices.DeleteFunc(all, func(family *dto.MetricFamily) bool { return deskWide.MatchString(family.GetName()) })
		}
		return all, err
	})
	return echo.WrapHandler(promhttp.HandlerFor(visible, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
}

var deskWide = regexp.MustCompile(`^reprodesk_(job|deliveries|failing_syncs|database_bytes)`)

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("reprodesk_"+name, help, labels, nil)
}

var databaseUp = gauge("database_up", "Whether Postgres answered this scrape.")

// gauges are keyed by what the census counts.
var gauges = map[string]*prometheus.Desc{
	"jobs":             gauge("jobs", "Jobs that are unfinished or were given up.", "queue", "state"),
	"job_wait_seconds": gauge("job_wait_seconds", "How long the oldest job that could start has waited.", "queue"),
	"bugs":             gauge("bugs", "Bugs in each of the dashboard's queues.", "queue"),
	"deliveries":       gauge("deliveries", "Stored webhook deliveries.", "state"),
	"failing_syncs":    gauge("failing_syncs", "Repositories whose last sync met a problem."),
	"database_bytes":   gauge("database_bytes", "The database's size on disk."),
}

type census struct {
	desk     *desk.Desk
	audience workflow.Audience
}

// Describe implements prometheus.Collector.
func (census) Describe(out chan<- *prometheus.Desc) {
	out <- databaseUp
	for _, desc := range gauges {
		out <- desc
	}
}

// Collect implements prometheus.Collector. An outage is a figure, and no failed scrape.
func (c census) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*probeTimeout)
	defer cancel()
	up := 1.0
	counts, err := c.desk.Census(ctx, c.audience)
	if err != nil {
		up = 0
		slog.Warn("the metrics lack the database's figures", "error", err)
	}
	out <- prometheus.MustNewConstMetric(databaseUp, prometheus.GaugeValue, up)
	for _, count := range counts {
		out <- prometheus.MustNewConstMetric(gauges[count.Of], prometheus.GaugeValue, count.Value, count.Labels...)
	}
}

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
			c.Error(err) // The status is known only once it is answered.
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
