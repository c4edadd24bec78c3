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

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/prose"
)

// Explain returns the status and the words for an error, for the API and the pages alike. Only a refusal's own
// words reach the caller. Any other cause goes to the log.
func Explain(route string, err error) (status int, message string) {
	known, isHTTP := errors.AsType[*echo.HTTPError](err)
	switch status, message = Refusal(err); {
	case status != 0:
		return status, message
	case isHTTP && known != echo.ErrNotFound:
		return known.Code, fmt.Sprint(known.Message)
	case is[triage.NoExportError](&err):
		return http.StatusNotFound, err.Error()
	case errors.Is(err, desk.ErrRole):
		return http.StatusForbidden, prose.Sentence(desk.ErrRole.Error())
	case errors.Is(err, desk.ErrNotFound), errors.Is(err, echo.ErrNotFound):
		return http.StatusNotFound, "There is nothing at this address, or it needs sign-in or a token with the scope private."
	case !errors.Is(err, context.Canceled):
		slog.Error("a request failed", "route", route, "error", err)
	}
	return http.StatusInternalServerError, "Reprodesk could not answer. Try again; the server's log has the cause."
}

// Refusal returns the status and the words for an error that the caller can put right, and 0 for any other.
func Refusal(err error) (status int, message string) {
	switch {
	case is[triage.RefusalError](&err), errors.Is(err, ingest.ErrBadCorrection):
		return http.StatusUnprocessableEntity, prose.Sentence(err.Error())
	case is[triage.ConflictError](&err), is[triage.StaleError](&err), is[desk.JobStateError](&err), errors.Is(err, backlog.ErrChanged):
		return http.StatusConflict, prose.Sentence(err.Error())
	}
	return 0, ""
}

// is reports whether an error wraps one of a type. If so, it replaces the error with that one.
func is[T error](err *error) bool {
	inner, ok := errors.AsType[T](*err)
	if ok {
		*err = inner
	}
	return ok
}

// problem turns an error into an answer in the form of RFC 9457.
func problem(route string, err error) error {
	if _, ok := errors.AsType[*huma.ErrorModel](err); ok {
		return err
	}
	switch conflict, isConflict := errors.AsType[triage.ConflictError](err); {
	case isConflict:
		return huma.Error409Conflict(fmt.Sprintf("The scenario is now revision %d. Read it, and send that number as base_revision.",
			conflict.Newest))
	case is[access.InvalidError](&err):
		return unauthorized(err.Error())
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, echo.ErrMethodNotAllowed):
		return huma.Error404NotFound("The API has no such method and path. " + Prefix + "/openapi.json lists them.")
	case errors.Is(err, propose.ErrTooMany):
		const why = "This token has %d proposals waiting, which is the limit. Wait for one to be settled."
		return tooMany(fmt.Sprintf(why, propose.MaxPending), 30*time.Second)
	}
	return huma.NewError(Explain(route, err))
}

func unauthorized(why string) error {
	return huma.ErrorWithHeaders(huma.Error401Unauthorized(why), http.Header{"Www-Authenticate": {`Bearer realm="reprodesk"`}})
}

func tooMany(why string, wait time.Duration) error {
	return huma.ErrorWithHeaders(huma.Error429TooManyRequests(why), http.Header{"Retry-After": {fmt.Sprint(math.Ceil(wait.Seconds()))}})
}

// WriteProblem answers with an error that arose outside an operation's handler.
func WriteProblem(c echo.Context, err error) {
	err = problem(c.Path(), err)
	if with, ok := errors.AsType[huma.HeadersError](err); ok {
		for name, values := range with.GetHeaders() {
			c.Response().Header()[name] = values
		}
	}
	p, _ := errors.AsType[*huma.ErrorModel](err)
	body, _ := json.Marshal(p)
	_ = c.Blob(p.Status, "application/problem+json", body) // This fails only if the caller has hung up.
}
