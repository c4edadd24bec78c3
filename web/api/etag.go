package api

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
)

// tagged gives each answer to a GET an ETag, and spares the body where the caller has it.
func tagged(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		if c.Request().Method != http.MethodGet {
			return next(c)
		}
		h := hold(c, func() { err = next(c) })
		if h.status == http.StatusOK {
			tag := fmt.Sprintf(`"%.16x"`, sha256.Sum256(h.body.Bytes()))
			h.Header().Set("ETag", tag)
			if has := c.Request().Header.Get("If-None-Match"); has == "*" || strings.Contains(has, tag) {
				h.status, c.Response().Status = http.StatusNotModified, http.StatusNotModified
				h.body.Reset()
			}
		}
		h.send()
		return err
	}
}
