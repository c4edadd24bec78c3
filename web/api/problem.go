package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
)

// problem is the one place where an error becomes an answer (RFC 9457). Only a
// refusal's own words reach the caller; any other cause goes to the log.
func problem(route string, err error) error {
	if _, ok := errors.AsType[*huma.ErrorModel](err); ok {
		return err
	}
	if e, ok := errors.AsType[triage.RefusalError](err); ok {
		return refusal(e)
	}
	if e, ok := errors.AsType[triage.ConflictError](err); ok {
		return huma.Error409Conflict(fmt.Sprintf("The scenario is now revision %d. Read it, and send that number as base_revision.", e.Newest))
	}
	if e, ok := errors.AsType[store.JobStateError](err); ok {
		return huma.Error409Conflict(e.Error())
	}
	if e, ok := errors.AsType[triage.NoExportError](err); ok {
		return huma.Error404NotFound(e.Error())
	}
	if e, ok := errors.AsType[access.InvalidError](err); ok {
		return unauthorized(e.Error())
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return huma.Error404NotFound("There is no such thing, or it is private and needs a token with the scope private.")
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, echo.ErrMethodNotAllowed):
		return huma.Error404NotFound("The API has no such method and path. " + Prefix + "/openapi.json lists them.")
	case errors.Is(err, ingest.ErrBadCorrection), errors.Is(err, githubsync.ErrNoPayload):
		return refusal(err)
	case errors.Is(err, backlog.ErrChanged):
		return huma.Error409Conflict(prose.Sentence(err.Error()))
	case errors.Is(err, propose.ErrTooMany):
		return tooMany(fmt.Sprintf("This token has %d proposals waiting, which is the limit. Wait for one to be settled.", propose.MaxPending), 30*time.Second)
	case !errors.Is(err, context.Canceled):
		slog.Error("a request failed", "route", route, "error", err)
	}
	return huma.Error500InternalServerError("Reprodesk could not answer. Try again; the server's log has the cause.")
}

// refusal is for an error whose words tell the caller what to change.
func refusal(err error) error { return huma.Error422UnprocessableEntity(prose.Sentence(err.Error())) }

func unauthorized(why string) error {
	return huma.ErrorWithHeaders(huma.Error401Unauthorized(why), http.Header{"Www-Authenticate": {`Bearer realm="reprodesk"`}})
}

func tooMany(why string, wait time.Duration) error {
	return huma.ErrorWithHeaders(huma.Error429TooManyRequests(why), http.Header{"Retry-After": {fmt.Sprint(math.Ceil(wait.Seconds()))}})
}

// WriteProblem lets a page that was asked for JSON fail as the API does.
func WriteProblem(c echo.Context, status int, detail string) {
	writeProblem(c, huma.NewError(status, detail))
}

// writeProblem is for an error that arises before an operation's handler.
func writeProblem(c echo.Context, err error) {
	err = problem(c.Path(), err)
	if with, ok := errors.AsType[huma.HeadersError](err); ok {
		for name, values := range with.GetHeaders() {
			c.Response().Header()[name] = values
		}
	}
	p, _ := errors.AsType[*huma.ErrorModel](err)
	body, _ := json.Marshal(p)
	_ = c.Blob(p.Status, "application/problem+json", body) // the caller may have gone
}
