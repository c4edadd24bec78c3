// Package api serves /api/v1: what the pages do, as JSON, for programs.
//
// The OpenAPI document is made from the types in this package, and every route and
// field in it is a promise. After a change, `go test ./web/api -run Document -update`
// rewrites docs/openapi.json; another test refuses a change that would break a client.
package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Prefix is the path below which the API lies.
const Prefix = "/api/v1"

// Config is what the API works on. All but Store may be left out.
type Config struct {
	Store  *store.Store
	Syncer *githubsync.Syncer
	Builds backlog.Builds
	// Fetch gets the thread at an issue's URL.
	Fetch func(ctx context.Context, url string) (thread.Thread, error)
	// Rates are DefaultRates unless they are set.
	Rates Rates
	// RequireToken refuses every request that has no token.
	RequireToken bool
}

// Server is the API on one desk.
type Server struct {
	Config
	huma    huma.API
	limiter *limiter
}

// Mount adds the API's routes behind the guards.
func Mount(e *echo.Echo, cfg Config, guards ...echo.MiddlewareFunc) *Server {
	s := &Server{Config: cfg, limiter: newLimiter(cfg.Rates)}
	group := e.Group(Prefix, guards...)
	group.Use(s.Admit, tagged)
	group.GET("/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, Document()) })
	s.routes(humaecho.NewV4WithGroup(e, group, humaConfig()))
	return s
}

func (s *Server) routes(on huma.API) {
	s.huma = on
	s.issueRoutes()
	s.importRoutes()
	s.readingRoutes()
	s.scenarioRoutes()
	s.runRoutes()
	s.proposalRoutes()
	s.triageRoutes()
	s.decisionRoutes()
	s.noteRoutes()
	s.viewRoutes()
	s.checkRoutes()
	s.providerRoutes()
	s.repositoryRoutes()
	s.backlogRoutes()
	s.deliveryRoutes()
	s.writeBackRoutes()
	s.deskRoutes()
	s.jobRoutes()
}

// operation is one line of the API's table.
type operation struct {
	method, path, id string
	// scope is what the token must have. With none, no token is needed.
	scope access.Scope
	// status is that of success. Zero is 200, or 204 for an answer with no body.
	status int
	// maxBody is in bytes. Zero is defaultBody.
	maxBody int64
	// file is the media type of an answer that is not JSON.
	file           string
	summary, about string
}

// reply is an answer in JSON.
type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) {
	if err != nil {
		return nil, err
	}
	return &reply[T]{body}, nil
}

// none stands for no parameters, or no answer.
type none struct{}

func route[In, Out any](s *Server, tag string, o operation, handle func(context.Context, *In) (*Out, error)) {
	op := o.describe(tag)
	op.Middlewares = huma.Middlewares{s.guard(o)}
	huma.Register(s.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problem(o.id, err)
		}
		return out, nil
	})
}
