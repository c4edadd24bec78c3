package github

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// LimitError says that a rate limit lasts longer than Config.Patience.
type LimitError struct {
	Until     time.Time
	anonymous bool
}

func (e *LimitError) Error() string {
	text := "GitHub's rate limit is used up until " + e.Until.UTC().Format("15:04 MST")
	if e.anonymous {
		text += ": set REPRODESK_GITHUB_TOKEN to raise it from 60 requests an hour to 5,000"
	}
	return text
}

// untilReset is how long the hourly limit lasts, if this answer used it up.
func (a answer) untilReset() time.Duration {
	reset, err := strconv.ParseInt(a.header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || a.header.Get("X-Ratelimit-Remaining") != "0" {
		return 0
	}
	return max(time.Unix(reset, 0).Sub(a.date()), 0) + time.Second
}

// limit returns how long GitHub asks us to stay away, or 0 for any other answer.
func (a answer) limit(earlier int) time.Duration {
	if a.status != http.StatusForbidden && a.status != http.StatusTooManyRequests {
		return 0
	}
	if seconds, err := strconv.Atoi(a.header.Get("Retry-After")); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second
	}
	if wait := a.untilReset(); wait > 0 {
		return wait
	}
	if a.status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(a.message()), "rate limit") {
		return time.Minute << earlier
	}
	return 0
}

// limitFor keeps all of the account's requests back, not only the one that was refused.
func (as *account) limitFor(d time.Duration) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if until := time.Now().Add(d); d > 0 && until.After(as.limited) {
		as.limited = until
	}
}

func (c *Client) awaitLimit(ctx context.Context, as *account, giveUp bool) error {
	as.mu.Lock()
	until := as.limited
	as.mu.Unlock()
	wait, limit := time.Until(until), &LimitError{Until: until, anonymous: c.Anonymous()}
	switch {
	case giveUp || wait > c.cfg.Patience:
		return limit
	case wait <= 0:
		return nil
	}
	if err := c.cfg.Wait(ctx, wait, limit.Error()); err != nil {
		return err
	}
	as.mu.Lock()
	defer as.mu.Unlock()
	if as.limited.Equal(until) {
		as.limited = time.Time{}
	}
	return nil
}
