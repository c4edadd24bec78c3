package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/store"
)

const (
	idempotencyKey = "Idempotency-Key"
	maxKey         = 255
)

// once handles a request unless its key has an answer already. Only success is
// kept, so a refused request may be mended and sent under the same key.
func (s *Server) once(c echo.Context, limit int64, handle func()) error {
	r, ctx := c.Request(), c.Request().Context()
	key := store.GetIdempotencyKeyParams{TokenID: callerOf(ctx).Token.ID, Key: r.Header.Get(idempotencyKey)}
	if len(key.Key) > maxKey || strings.ContainsFunc(key.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return huma.Error400BadRequest(fmt.Sprintf("An %s has up to %d printable ASCII characters.", idempotencyKey, maxKey))
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return tooLarge(limit)
	} else if err != nil {
		return huma.Error400BadRequest("The body could not be read.")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	request := sha256.Sum256(append([]byte(r.URL.RequestURI()+"\n"), body...))
	taken, err := s.Store.TakeIdempotencyKey(ctx, store.TakeIdempotencyKeyParams{TokenID: key.TokenID, Key: key.Key, Request: request[:]})
	if err != nil {
		return fmt.Errorf("taking an idempotency key: %w", err)
	}
	if taken == 0 {
		return s.replay(c, key, request[:])
	}
	// A caller who hangs up will try again, and must then find the work done or undone.
	ctx = context.WithoutCancel(ctx)
	c.SetRequest(r.WithContext(ctx))
	h := hold(c, handle)
	if h.status < http.StatusMultipleChoices {
		err = s.Store.SetIdempotentAnswer(ctx, store.SetIdempotentAnswerParams{TokenID: key.TokenID, Key: key.Key, Status: int32(h.status), Body: h.body.Bytes()})
	} else {
		err = s.Store.FreeIdempotencyKey(ctx, store.FreeIdempotencyKeyParams(key))
	}
	if err != nil {
		slog.Error("the answer to an idempotency key is not kept", "error", err)
	}
	h.send()
	return nil
}

func (s *Server) replay(c echo.Context, key store.GetIdempotencyKeyParams, request []byte) error {
	switch first, err := s.Store.GetIdempotencyKey(c.Request().Context(), key); {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return fmt.Errorf("looking up an idempotency key: %w", err)
	case err == nil && !bytes.Equal(first.Request, request):
		return huma.Error422UnprocessableEntity("This " + idempotencyKey + " was used for another request. Choose a new one.")
	case first.Status == 0:
		return huma.Error409Conflict("A request with this " + idempotencyKey + " is still under way. Try again shortly.")
	default:
		c.Response().Header().Set("Idempotent-Replayed", "true")
		return c.JSONBlob(int(first.Status), first.Body)
	}
}
