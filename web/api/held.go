package api

import (
	"bytes"
	"net/http"

	"github.com/labstack/echo/v4"
)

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
		_, _ = h.body.WriteTo(h.ResponseWriter) // the caller may have gone
	}
}
