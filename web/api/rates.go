package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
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

type limiter struct {
	rates Rates

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	swept   time.Time
}

func newLimiter(rates Rates) *limiter {
	return &limiter{rates: cmp.Or(rates, DefaultRates), buckets: map[string]*rate.Limiter{}}
}

// clientAddress believes X-Forwarded-For only from a proxy on a private network.
var clientAddress = echo.ExtractIPFromXFFHeader()

func (l *limiter) request(caller access.Caller, r *http.Request) error {
	if caller.Known() {
		return l.take(fmt.Sprint("token ", caller.Token.ID), l.rates.Token, "requests a minute for a token")
	}
	address, _ := netip.ParseAddr(clientAddress(r))
	network, _ := address.Unmap().Prefix(min(address.Unmap().BitLen(), 64)) // one IPv6 host has a whole /64
	return l.take(network.String(), l.rates.Anonymous, "requests a minute without a token")
}

func (l *limiter) write(caller access.Caller) error {
	return l.take(fmt.Sprint("writes ", caller.Token.ID), l.rates.Writes, "writes a minute for a token")
}

func (l *limiter) take(key string, perMinute int, what string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.swept) > time.Minute {
		maps.DeleteFunc(l.buckets, func(_ string, b *rate.Limiter) bool { return b.Tokens() >= float64(b.Burst()) })
		l.swept = time.Now()
	}
	each := time.Minute / time.Duration(perMinute)
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Every(each), perMinute)
	}
	if l.buckets[key].Allow() {
		return nil
	}
	return tooMany(fmt.Sprintf("The limit is %d %s.", perMinute, what), each)
}
