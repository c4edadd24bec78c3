package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// The sizes past which a request's body is refused.
const (
	defaultBody = 1 << 20
	// LargeBody is for a scenario, a saved thread or a live record.
	LargeBody = 16 << 20
)

type callerKey struct{}

func callerOf(ctx context.Context) access.Caller {
	caller, _ := ctx.Value(callerKey{}).(access.Caller)
	return caller
}

func audience(ctx context.Context) workflow.Audience { return callerOf(ctx).Audience() }

// Admit finds out who calls, counts the request, and turns errors into problems.
// It reads no cookie, so no other site can act through a maintainer's browser.
func (s *Server) Admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := s.admit(c)
		if err == nil {
			err = next(c)
		}
		if err != nil && !c.Response().Committed {
			writeProblem(c, err)
		}
		return nil
	}
}

func (s *Server) admit(c echo.Context) error {
	r := c.Request()
	if r.Context().Value(callerKey{}) != nil {
		return nil // a tool's call, which was admitted at /mcp
	}
	c.Response().Header().Set("Vary", "Authorization")
	caller, err := s.identify(r)
	if limited := s.limiter.request(caller, r); limited != nil || err != nil {
		return cmp.Or(limited, err)
	}
	if s.RequireToken && !caller.Known() {
		return unauthorized("This desk shows nothing without a token. Send one as `Authorization: Bearer TOKEN`.")
	}
	c.SetRequest(r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	return nil
}

func (s *Server) identify(r *http.Request) (access.Caller, error) {
	switch words := strings.Fields(r.Header.Get("Authorization")); {
	case len(words) == 0:
		return access.Caller{}, nil
	case len(words) == 2 && strings.EqualFold(words[0], "Bearer"):
		return access.Identify(r.Context(), s.Store, words[1])
	}
	return access.Caller{}, unauthorized("Send the token as `Authorization: Bearer TOKEN`.")
}

// guard stands before one operation, and before its body is read.
func (s *Server) guard(o operation) func(huma.Context, func(huma.Context)) {
	if o.method != http.MethodGet && o.scope == "" {
		panic("the write " + o.id + " has no scope")
	}
	return func(ctx huma.Context, next func(huma.Context)) {
		c, limit := humaecho.UnwrapV4(ctx), ctx.Operation().MaxBodyBytes
		err := s.allow(c.Request(), o, limit)
		switch {
		case err != nil:
		case o.method == http.MethodPost && ctx.Header(idempotencyKey) != "":
			err = s.once(c, limit, func() { next(ctx) })
		default:
			next(ctx)
		}
		if err != nil {
			writeProblem(c, err)
		}
	}
}

func (s *Server) allow(r *http.Request, o operation, limit int64) error {
	switch caller := callerOf(r.Context()); {
	case o.scope != "" && !caller.Known():
		return unauthorized(fmt.Sprintf("This needs a token with the scope %s, sent as `Authorization: Bearer TOKEN`.", o.scope))
	case o.scope != "" && !caller.May(o.scope):
		return huma.Error403Forbidden(fmt.Sprintf("This needs the scope %s, which the token %s lacks.", o.scope, caller.Token.Name))
	case r.ContentLength > limit:
		return tooLarge(limit)
	case o.method != http.MethodGet:
		return s.limiter.write(caller)
	}
	return nil
}

func tooLarge(limit int64) error {
	return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("The body is larger than the limit of %d MiB.", limit>>20))
}
