package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
)

const (
	idempotencyKey = "Idempotency-Key"
	maxKey         = 255
)

// withETag gives each answer to a GET an ETag, and leaves out the body where the caller has it.
func withETag(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		if c.Request().Method != http.MethodGet {
			return next(c)
		}
		answer := hold(c, func() { err = next(c) })
		if answer.status != http.StatusOK {
			answer.send()
			return err
		}
		answer.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, sha256.Sum256(answer.body.Bytes())))
		http.ServeContent(answer.ResponseWriter, c.Request(), "", time.Time{}, bytes.NewReader(answer.body.Bytes()))
		return err
	}
}

// once handles a request, unless its idempotency key has an answer already.
func (s *Server) once(c echo.Context, limit int64, handle func()) error {
	r, key := c.Request(), c.Request().Header.Get(idempotencyKey)
	if len(key) > maxKey || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return huma.Error400BadRequest(fmt.Sprintf("An %s has up to %d printable ASCII characters.", idempotencyKey, maxKey))
	}
	sent, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return tooLarge(limit)
	} else if err != nil {
		return huma.Error400BadRequest("The body could not be read.")
	}
	// A caller who hangs up will try again, and must then find the work either done or undone.
	ctx := context.WithoutCancel(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(sent))
	c.SetRequest(r.WithContext(ctx))
	var answer *held
	first, err := s.desk.For(callerOf(ctx)).Once(ctx, key, append([]byte(r.URL.RequestURI()+"\n"), sent...), func() (int, []byte) {
		answer = hold(c, handle)
		return answer.status, answer.body.Bytes()
	})
	switch {
	case err != nil:
		return err
	case first == nil:
		answer.send()
		return nil
	case first.Status == 0:
		return huma.Error409Conflict("A request with this " + idempotencyKey + " is still under way. Try again shortly.")
	}
	c.Response().Header().Set("Idempotent-Replayed", "true")
	return c.JSONBlob(int(first.Status), first.Body)
}

// held is an answer that has not been sent yet.
type held struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (h *held) WriteHeader(status int) { h.status = status }

func (h *held) Write(text []byte) (int, error) { return h.body.Write(text) }

func (h *held) Unwrap() http.ResponseWriter { return h.ResponseWriter }

// hold returns what handle answered. Its status is zero where it answered nothing.
func hold(c echo.Context, handle func()) *held {
	h := &held{ResponseWriter: c.Response().Writer}
	c.Response().Writer = h
	defer func() { c.Response().Writer = h.ResponseWriter }()
	handle()
	return h
}

func (h *held) send() {
	if h.status != 0 {
		h.ResponseWriter.WriteHeader(h.status)
		_, _ = h.body.WriteTo(h.ResponseWriter) // This fails only if the caller has hung up.
	}
}
