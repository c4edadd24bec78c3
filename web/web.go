// Package web puts the HTTP server together: pages, assets, and the guards that
// stand before them. Its packages parse, call and render, and hold no rules.
package web

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/mcp"
	"github.com/reprodesk/reprodesk/web/monitor"
	"github.com/reprodesk/reprodesk/web/pages"
	"github.com/reprodesk/reprodesk/web/pages/ui"
	"github.com/reprodesk/reprodesk/web/webhook"
)

// Config says what is served, and to whom.
type Config struct {
	Desk *desk.Desk
	// Sessions says how people sign in. New gives it the desk.
	Sessions auth.Sessions
	// Missing returns what this host lacks to run scenarios, each with its cure. It may be nil.
	Missing func() []string
	// WebhookSecret is empty where the webhook is off.
	WebhookSecret string
	// Hosts are the names, besides loopback's, under which the pages answer.
	Hosts []string
	// AnyHost answers under every name. It is for a server on a network, whose
	// names are not known.
	AnyHost bool
	// NoMetrics leaves /metrics to a listener of its own.
	NoMetrics bool
	// Rates limit the API. They are its defaults unless they are set.
	Rates api.Rates
}

// maxForm leaves room for the largest thread or live record, with its form.
const maxForm = 33 << 20

// policy lets a page load and run nothing but this server's own files.
const policy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// New returns the server's handler.
func New(cfg Config) http.Handler {
	e := echo.New()
	cfg.Sessions.Desk = cfg.Desk
	site := &ui.Site{Sessions: cfg.Sessions, Missing: cfg.Missing, HasWebhook: cfg.WebhookSecret != ""}
	e.HTTPErrorHandler = site.ShowError
	e.Use(monitor.Observe, middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true, LogErrorFunc: withStack,
	}), secureHeaders)
	monitor.MountProbes(e, cfg.Desk)
	if !cfg.NoMetrics && !cfg.Sessions.RequireSignIn {
		e.GET("/metrics", monitor.Metrics(cfg.Desk, workflow.Everybody))
	}
	e.GET("/static/*", ui.ServeAsset)
	webhook.Mount(e, cfg.Desk.Syncer, cfg.WebhookSecret)
	var guards []echo.MiddlewareFunc
	if !cfg.AnyHost {
		guards = append(guards, auth.CheckHost(cfg.Hosts))
	}
	server := api.Mount(e, cfg.Desk, cfg.Rates, cfg.Sessions.RequireSignIn, guards...)
	e.Group(mcp.Path, guards...).Any("", echo.WrapHandler(mcp.Handler(e)), server.Admit)
	pages.Routes(ui.Router{Site: site, Group: e.Group("", append(guards, limitForm, cfg.Sessions.Identify, cfg.Sessions.CheckForms)...)})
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
