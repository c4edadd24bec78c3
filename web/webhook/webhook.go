// Package webhook takes GitHub's deliveries. It checks and stores each, and leaves
// all else to a job, so that it answers well within GitHub's ten seconds.
package webhook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
)

// Path is where GitHub delivers.
const Path = "/webhooks/github"

const (
	// maxBody is GitHub's own cap.
	maxBody     = 25 << 20
	readTimeout = 30 * time.Second
	// A body's signature is known only once it is all in memory. Bodies above
	// smallBody take turns, so that strangers cannot fill it.
	smallBody   = 1 << 20
	largeAtOnce = 4
)

type handler struct {
	syncer *githubsync.Syncer
	secret string
	large  chan struct{}
}

// Mount adds the webhook's route. With no secret it refuses every delivery.
func Mount(e *echo.Echo, syncer *githubsync.Syncer, secret string) {
	h := &handler{syncer: syncer, secret: secret, large: make(chan struct{}, largeAtOnce)}
	e.POST(Path, func(c echo.Context) error {
		status, answer := h.receive(c.Response().Writer, c.Request())
		return c.String(status, answer+"\n")
	})
}

func (h *handler) receive(w http.ResponseWriter, r *http.Request) (status int, answer string) {
	const tooLarge = "The body is larger than the limit of 25 MB."
	signature := r.Header.Get("X-Hub-Signature-256")
	switch {
	case h.secret == "":
		return http.StatusServiceUnavailable, "The webhook is off: set REPRODESK_WEBHOOK_SECRET, and give GitHub the same secret."
	case r.ContentLength > maxBody:
		return http.StatusRequestEntityTooLarge, tooLarge
	case signature == "":
		return http.StatusUnauthorized, "The delivery has no X-Hub-Signature-256: give the webhook a secret on GitHub."
	case r.ContentLength < 0 || r.ContentLength > smallBody:
		select {
		case h.large <- struct{}{}:
			defer func() { <-h.large }()
		case <-r.Context().Done():
			return http.StatusServiceUnavailable, "Too many large deliveries came at once."
		}
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout)) // Not every server has deadlines.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return http.StatusRequestEntityTooLarge, tooLarge
	} else if err != nil {
		return http.StatusBadRequest, "The body could not be read to its end."
	}
	if !github.Signed(body, signature, h.secret) {
		return http.StatusUnauthorized,
			"The signature is wrong: GitHub's secret differs from REPRODESK_WEBHOOK_SECRET, or a proxy changed the body."
	}
	d := githubsync.Delivery{GUID: r.Header.Get("X-GitHub-Delivery"), Event: r.Header.Get("X-GitHub-Event"), Payload: payload(r, body)}
	if d.Event == "" {
		return http.StatusBadRequest, "The delivery has no X-GitHub-Event."
	}
	if d.GUID == "" {
		d.GUID = fmt.Sprintf("%.16x", sha256.Sum256(append([]byte(d.Event), body...)))
	}
	switch answer, err := h.syncer.Receive(r.Context(), d); {
	case errors.Is(err, githubsync.ErrBadPayload):
		return http.StatusBadRequest, err.Error()
	case err != nil:
		slog.Error("a delivery was not stored", "error", err)
		return http.StatusServiceUnavailable, "The delivery was not stored: redeliver it, or wait for the next sync."
	default:
		return http.StatusAccepted, answer
	}
}

// payload returns the JSON in a body. curl calls any body a form, so one that
// starts like JSON is taken for that.
func payload(r *http.Request, body []byte) []byte {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind != "application/x-www-form-urlencoded" || len(body) > 0 && body[0] == '{' {
		return body
	}
	form, _ := url.ParseQuery(string(body)) // A missing payload is refused with its reason.
	return []byte(form.Get("payload"))
}
