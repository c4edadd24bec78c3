package api

import (
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"

	"github.com/reprodesk/reprodesk/internal/desk/access"
)

// Rates are requests a minute, all of which may come at once. Each server counts for itself.
type Rates struct {
	// Anonymous is for each address; Token, and the Writes among them, for each token.
	Anonymous, Token, Writes int
}

// DefaultRates are those that docs/api.md states.
var DefaultRates = Rates{Anonymous: 120, Token: 1200, Writes: 120}

type limiter struct{ anonymous, token, writes limit }

func newLimiter(r Rates) limiter {
	return limiter{
		newLimit(r.Anonymous, "requests a minute without a token"),
		newLimit(r.Token, "requests a minute for a token"),
		newLimit(r.Writes, "writes a minute for a token"),
	}
}

// clientAddress believes X-Forwarded-For only from a proxy on a private network.
var clientAddress = echo.ExtractIPFromXFFHeader()

func (l limiter) countRequest(caller access.Viewer, r *http.Request) error {
	if caller.Name != "" {
		return l.token.count(fmt.Sprint(caller.Token.ID))
	}
	address, _ := netip.ParseAddr(clientAddress(r))
	network, _ := address.Unmap().Prefix(min(address.Unmap().BitLen(), 64)) // One IPv6 host has a whole /64.
	return l.anonymous.count(network.String())
}

type limit struct {
	store     middleware.RateLimiterStore
	perMinute int
	what      string
}

func newLimit(perMinute int, what string) limit {
	config := middleware.RateLimiterMemoryStoreConfig{Rate: rate.Limit(perMinute) / 60, Burst: perMinute}
	return limit{middleware.NewRateLimiterMemoryStoreWithConfig(config), perMinute, what}
}

func (l limit) count(who string) error {
	if allowed, _ := l.store.Allow(who); allowed {
		return nil
	}
	return tooMany(fmt.Sprintf("The limit is %d %s.", l.perMinute, l.what), time.Minute/time.Duration(l.perMinute))
}
