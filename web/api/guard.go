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
)

// The sizes past which a request's body is refused.
const (
	defaultBody = 1 << 20
	// LargeBody is for a scenario, a saved thread or a live record.
	LargeBody = 16 << 20
)

type callerKey struct{}

func callerOf(ctx context.Context) access.Viewer {
	caller, _ := ctx.Value(callerKey{}).(access.Viewer)
	return caller
}

// Admit finds out who calls, counts the request, and turns errors into problems.
// It reads no cookie, so no other site can act through a maintainer's browser.
func (s *Server) Admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := s.admit(c)
		if err == nil {
			err = next(c)
		}
		if err != nil && !c.Response().Committed {
			WriteProblem(c, err)
		}
		return nil
	}
}

func (s *Server) admit(c echo.Context) error {
	r := c.Request()
	if r.Context().Value(callerKey{}) != nil {
		return nil // This is an MCP tool's call, which was admitted at /mcp.
	}
	c.Response().Header().Set("Vary", "Authorization")
	caller, err := s.identify(r)
	if limited := s.countRequest(caller, r); limited != nil || err != nil {
		return cmp.Or(limited, err)
	}
	if s.requireToken && caller.Name == "" {
		return unauthorized("This desk shows nothing without a token. Send one as `Authorization: Bearer TOKEN`.")
	}
	c.SetRequest(r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	return nil
}

func (s *Server) identify(r *http.Request) (access.Viewer, error) {
	switch words := strings.Fields(r.Header.Get("Authorization")); {
	case len(words) == 0:
		return access.Viewer{}, nil
	case len(words) == 2 && strings.EqualFold(words[0], "Bearer"):
		return s.desk.Accounts().Identify(r.Context(), words[1])
	}
	return access.Viewer{}, unauthorized("Send the token as `Authorization: Bearer TOKEN`.")
}

// guard stands before one operation, and before its body is read.
func (g group) guard(ctx huma.Context, next func(huma.Context)) {
	c, limit := humaecho.UnwrapV4(ctx), ctx.Operation().MaxBodyBytes
	err := g.allow(c.Request(), limit)
	switch {
	case err != nil:
	case ctx.Method() == http.MethodPost && ctx.Header(idempotencyKey) != "":
		err = g.once(c, limit, func() { next(ctx) })
	default:
		next(ctx)
	}
	if err != nil {
		WriteProblem(c, err)
	}
}

func (g group) allow(r *http.Request, limit int64) error {
	switch caller := callerOf(r.Context()); {
	case g.scope != "" && caller.Name == "":
		return unauthorized(fmt.Sprintf("This needs a token with the scope %s, sent as `Authorization: Bearer TOKEN`.", g.scope))
	case g.scope != "" && !caller.May(g.scope):
		return huma.Error403Forbidden(fmt.Sprintf("This needs the scope %s, which the token %s lacks.", g.scope, caller.Token.Name))
	case r.ContentLength > limit:
		return tooLarge(limit)
	case r.Method != http.MethodGet:
		return g.writes.count(fmt.Sprint(caller.Token.ID))
	}
	return nil
}

func tooLarge(limit int64) error {
	return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("The body is larger than the limit of %d MiB.", limit>>20))
}
