package pages

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/api"
)

// ShowError is the one place where an error becomes a response. Only a refusal's
// own words reach the page; any other cause goes to the log.
func (p *Pages) ShowError(err error, c echo.Context) {
	if c.Response().Committed || errors.Is(err, context.Canceled) {
		return
	}
	status, message := http.StatusInternalServerError, "Reprodesk could not answer. Try again; the server's log has the cause."
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		status, message = known.Code, fmt.Sprint(known.Message)
	} else if refusal, ok := errors.AsType[triage.RefusalError](err); ok {
		status, message = http.StatusUnprocessableEntity, string(refusal)
	} else if conflict, ok := errors.AsType[triage.ConflictError](err); ok {
		status, message = http.StatusConflict, conflict.Error()
	} else if state, ok := errors.AsType[store.JobStateError](err); ok {
		status, message = http.StatusConflict, string(state)
	} else if errors.Is(err, store.ErrNotFound) {
		status, message = http.StatusNotFound, http.StatusText(http.StatusNotFound)
	} else {
		slog.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if message == http.StatusText(http.StatusNotFound) {
		message = "There is nothing at this address, or it needs sign-in."
	}
	if wantsJSON(c) {
		api.WriteProblem(c, status, message)
	} else if p.render(c, frame{Title: errorTitle(status), Status: status}, errorPage(errorTitle(status), message)) != nil {
		_ = c.String(status, message+"\n") // the frame needs the database too
	}
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnprocessableEntity, http.StatusConflict:
		return "Nothing was changed"
	case http.StatusUnauthorized:
		return "Sign in first"
	}
	return http.StatusText(status)
}

func asSentence(err error) string { return prose.Sentence(err.Error()) }
