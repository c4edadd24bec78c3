package github

import (
	"context"
	"errors"
	"fmt"
)

// CheckAccess tries the address and the credentials once, and waits for nothing.
// It returns the requests that are left this hour, or "" where GitHub does not tell.
func (c *Client) CheckAccess(ctx context.Context) (remaining string, err error) {
	as, path := c.own, "rate_limit" // which costs none of it
	if c.app != nil {
		as, path = c.newAccount(c.app), "app"
	}
	got, err := c.sendOnce(ctx, as, request{path: path})
	if err == nil {
		err = got.err()
	}
	// GitHub Enterprise has no such page where rate limits are off.
	unlimited := errors.Is(err, ErrNotFound) && c.app == nil && got.header.Get("X-Github-Enterprise-Version") != ""
	if err == nil {
		err = got.decode(&struct{}{})
	}
	if err != nil && !unlimited {
		return "", fmt.Errorf("reading %s %s: %w", c.URL(), c.Identity(), err)
	}
	return got.header.Get("X-Ratelimit-Remaining"), nil
}
