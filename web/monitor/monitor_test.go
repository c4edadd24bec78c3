package monitor_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/monitor"
)

func answers(t *testing.T, h http.Handler, method, path string, status int, lines ...string) string {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, path, nil))
	require.Equal(t, status, w.Code, path)
	for _, line := range lines {
		require.Regexp(t, "(?m)^"+line, w.Body.String())
	}
	return w.Body.String()
}

func TestProbesAndMetricsFollowTheDatabase(t *testing.T) {
	s := storetest.New(t)
	h := monitor.Handler(desk.New(&githubsync.Syncer{Store: s}, nil))
	_, err := ingest.Import(t.Context(), s, thread.Thread{Title: "It crashes", Posts: []thread.Post{{Text: "panic: no"}}}, ingest.Options{})
	require.NoError(t, err)
	_, err = s.Pool.Exec(t.Context(), "UPDATE river_job SET scheduled_at = now() - interval '3 hours'")
	require.NoError(t, err)
	answers(t, h, "GET", "/readyz", 200, "ok")
	answers(t, h, "GET", "/metrics", 200, "reprodesk_database_up 1$", `reprodesk_jobs\{queue="sandbox",state="available"\} 1$`,
		`reprodesk_job_wait_seconds\{queue="sandbox"\} 1\d{4}\b`, `reprodesk_bugs\{queue="new"\} 1$`,
		"reprodesk_failing_syncs 0$", "go_goroutines")

	_, err = s.Pool.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
	require.NoError(t, err)
	answers(t, h, "GET", "/readyz", 503, "a newer release")

	s.Close()
	answers(t, h, "GET", "/readyz", 503, "Postgres does not answer")
	answers(t, h, "GET", "/healthz", 200, "ok")
	require.NotContains(t, answers(t, h, "GET", "/metrics", 200, "reprodesk_database_up 0$"), "reprodesk_bugs")
}

func TestARequestIsKnownByItsRouteAlone(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	e := echo.New()
	e.Use(monitor.Observe)
	e.GET("/metrics", monitor.Metrics(desk.New(&githubsync.Syncer{Store: storetest.New(t)}, nil), workflow.Admins))
	e.GET("/things/:name", func(echo.Context) error { return echo.ErrForbidden })
	answers(t, e, "GET", "/things/private?token=private", 403)
	answers(t, e, "PRIVATE", "/private", 404)
	metrics := answers(t, e, "GET", "/metrics", 200,
		`reprodesk_http_request_duration_seconds_count\{method="GET",route="/things/:name",status="403"\} [1-9]`,
		`reprodesk_http_request_duration_seconds_count\{method="other",route="none",status="404"\} [1-9]`)
	require.Contains(t, log.String(), "route=/things/:name status=403")
	require.NotRegexp(t, "(?i)private", metrics+log.String())
}
