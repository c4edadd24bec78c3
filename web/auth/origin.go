package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// CSRFField is the form field that carries CSRFToken.
const CSRFField = "csrf"

const csrfCookie = "reprodesk_csrf"

type csrfKey struct{}

// CSRFToken returns what the forms of this request's page must send back.
func CSRFToken(ctx context.Context) string {
	token, _ := ctx.Value(csrfKey{}).(string)
	return token
}

// CheckForms refuses a write that another site's page made. It asks for both the
// browser's word on the origin, as other ports of localhost can set our cookies,
// and a token, as old browsers give no such word.
func (s Sessions) CheckForms(next echo.HandlerFunc) echo.HandlerFunc {
	origins := http.NewCrossOriginProtection()
	refusal := echo.NewHTTPError(http.StatusForbidden,
		"This form did not come from a page of this desk, or that page is too old. Go back, reload it and try again.")
	return func(c echo.Context) error {
		r := c.Request()
		cookie, err := r.Cookie(csrfCookie)
		if err != nil || cookie.Value == "" {
			cookie = &http.Cookie{Value: rand.Text()}
			s.setCookie(c, csrfCookie, cookie.Value, 0)
		}
		r = r.WithContext(context.WithValue(r.Context(), csrfKey{}, cookie.Value))
		c.SetRequest(r)
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			return next(c)
		}
		if origins.Check(r) != nil {
			return refusal
		}
		if _, err := c.FormParams(); err != nil {
			return unreadable(err)
		}
		if subtle.ConstantTimeCompare([]byte(r.PostFormValue(CSRFField)), []byte(cookie.Value)) != 1 {
			return refusal
		}
		return next(c)
	}
}

func unreadable(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return echo.NewHTTPError(http.StatusRequestEntityTooLarge, fmt.Sprintf("The form is larger than the limit of %d MiB.", large.Limit>>20))
	}
	return echo.NewHTTPError(http.StatusBadRequest, fmt.Sprintf("The form could not be read: %v.", err))
}

// CheckHost answers only to loopback names and those given. A page elsewhere can
// point its own name at 127.0.0.1, but the browser then sends that name.
func CheckHost(names []string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			host := strings.ToLower((&url.URL{Host: c.Request().Host}).Hostname())
			if IsLoopback(host) || slices.Contains(names, host) {
				return next(c)
			}
			return c.String(http.StatusForbidden,
				"Reprodesk does not answer to this host name. Use localhost, or run `reprodesk serve --public-url URL`.\n")
		}
	}
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
