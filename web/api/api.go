// Package api serves /api/v1: what the pages do, as JSON, for programs.
//
// The OpenAPI document is made from the types in this package, and every route and
// field in it is a promise. After a change, `go test ./web/api -run Document -update`
// rewrites docs/openapi.json; another test refuses a change that would break a client.
package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
)

// Prefix is the path below which the API lies.
const Prefix = "/api/v1"

// Server is the API on one desk.
type Server struct {
	desk *desk.Desk
	huma huma.API
	limiter
	// requireToken refuses every request that has no token.
	requireToken bool
}

// Mount adds the API's routes behind the guards. The rates are DefaultRates unless they are set.
func Mount(e *echo.Echo, d *desk.Desk, rates Rates, requireToken bool, guards ...echo.MiddlewareFunc) *Server {
	s := &Server{desk: d, limiter: newLimiter(cmp.Or(rates, DefaultRates)), requireToken: requireToken}
	group := e.Group(Prefix, guards...)
	group.Use(s.Admit, withETag)
	group.GET("/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, Document()) })
	s.routes(humaecho.NewV4WithGroup(e, group, humaConfig()))
	return s
}

func (s *Server) routes(on huma.API) {
	s.huma = on
	issueRoutes(group{s, "Issues", ""})
	readingRoutes(group{s, "Issues", ""})
	scenarioRoutes(group{s, "Scenarios", ""})
	runRoutes(group{s, "Scenarios", ""})
	proposalRoutes(group{s, "Proposals", ""})
	triageRoutes(group{s, "Triage", access.Triage})
	decisionRoutes(group{s, "Triage", access.Triage})
	checkRoutes(group{s, "Checks", ""})
	investigationRoutes(group{s, "Investigations", ""})
	providerRoutes(group{s, "Providers", ""})
	repositoryRoutes(group{s, "Repositories", access.Admin})
	deskRoutes(group{s, "Desk", ""})
}

// A group is the tag that some operations share, and the scope that they need. With no scope, they need no token.
type group struct {
	*Server
	tag   string
	scope access.Scope
}

func (g group) needs(scope access.Scope) group { return group{g.Server, g.tag, scope} }

// operation describes one method on one path.
type operation struct{ huma.Operation }

// op takes a method and a path, as in "GET /issues", the operation's id, its summary, and any further sentences about it.
func op(route, id, summary string, about ...string) operation {
	method, path, _ := strings.Cut(route, " ")
	return operation{huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary, Description: strings.Join(about, " "),
		MaxBodyBytes: defaultBody, BodyReadTimeout: 2 * time.Minute,
	}}
}

func (o operation) accepted() operation { o.DefaultStatus = http.StatusAccepted; return o }
func (o operation) large() operation    { o.MaxBodyBytes = LargeBody; return o }

// A call is one request, with the desk as its caller may use it.
type call struct {
	desk.Session
	ctx context.Context
}

type (
	// none stands for no parameters, or no answer.
	none struct{}
	// body is a request or an answer that has only JSON.
	body[T any] struct{ Body T }
)

// register adds an operation whose answer is in huma's own form.
func register[In, Out any](g group, o operation, handle func(call, *In) (*Out, error)) {
	huma.Register(g.huma, g.describe(o), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(call{g.desk.For(callerOf(ctx)), ctx}, in)
		if err != nil {
			return nil, problem(o.OperationID, err)
		}
		return out, nil
	})
}

// route adds an operation that answers in JSON.
func route[In, Out any](g group, o operation, handle func(call, *In) (Out, error)) {
	register(g, o, func(c call, in *In) (*body[Out], error) {
		out, err := handle(c, in)
		return &body[Out]{out}, err
	})
}

// action adds an operation that answers with no body.
func action[In any](g group, o operation, do func(call, *In) error) {
	register(g, o, func(c call, in *In) (*none, error) { return nil, do(c, in) })
}
