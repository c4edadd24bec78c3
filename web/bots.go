package web

import (
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/mcp"
	"github.com/reprodesk/reprodesk/web/pages"
)

// mountForBots adds the API and the MCP tools, on the same desk as the pages.
func mountForBots(e *echo.Echo, p *pages.Pages, rates api.Rates, guards []echo.MiddlewareFunc) {
	server := api.Mount(e, api.Config{Store: p.Store, Syncer: p.GitHub.Syncer, Builds: p.GitHub.Builds, Fetch: p.Fetch, Rates: rates, RequireToken: p.Sessions.RequireSignIn}, guards...)
	e.Group(mcp.Path, guards...).Any("", echo.WrapHandler(mcp.Handler(e)), server.Admit)
}
