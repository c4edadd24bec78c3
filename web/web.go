// Package web puts the HTTP server together: pages, assets, and the guards that
// stand before them. Its packages parse, call and render, and hold no rules.
package web

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/monitor"
	"github.com/reprodesk/reprodesk/web/pages"
)

// Config says what is served, and to whom.
type Config struct {
	Pages *pages.Pages
	// Hosts are the names, besides loopback's, under which the pages answer.
	Hosts []string
	// AnyHost answers under every name. It is for a server on a network, whose
	// names are not known.
	AnyHost bool
	// NoMetrics leaves /metrics to a listener of its own.
	NoMetrics bool
	// Rates limit the API. They are its defaults unless they are set.
	Rates api.Rates
	// Mount adds routes that authenticate their callers themselves, such as the
	// webhook. No guard of the pages stands before them.
	Mount func(*echo.Echo)
}

// maxForm leaves room for the largest thread or live record, with its form.
const maxForm = 33 << 20

// policy lets a page load and run nothing but this server's own files.
const policy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// New returns the server's handler.
func New(cfg Config) http.Handler {
	e := echo.New()
	e.HTTPErrorHandler = cfg.Pages.ShowError
	e.Use(monitor.Observe, middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: withStack}), secureHeaders)
	monitor.MountProbes(e, cfg.Pages.Store)
	if !cfg.NoMetrics && !cfg.Pages.Sessions.RequireSignIn {
		e.GET("/metrics", monitor.Metrics(cfg.Pages.Store, workflow.Everybody))
	}
	e.GET("/static/*", pages.ServeAsset)
	if cfg.Mount != nil {
		cfg.Mount(e)
	}
	var guards []echo.MiddlewareFunc
	if !cfg.AnyHost {
		guards = append(guards, auth.CheckHost(cfg.Hosts))
	}
	mountForBots(e, cfg.Pages, cfg.Rates, guards)
	cfg.Pages.Routes(e.Group("", append(guards, limitForm, cfg.Pages.Sessions.Identify, cfg.Pages.Sessions.CheckForms)...))
	return answerHead(e)
}

// withStack leads a panic to our log, and not to echo's own on standard output.
func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		h := c.Response().Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "private, no-cache")
		return next(c)
	}
}

func limitForm(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxForm)
		return next(c)
	}
}

// answerHead routes HEAD as GET. The server drops the body.
func answerHead(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead {
			r = r.Clone(r.Context())
			r.Method = http.MethodGet
		}
		next.ServeHTTP(w, r)
	})
}
