package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v88/github"
)

const (
	// apiVersion is the one that every supported GitHub Enterprise has.
	apiVersion = "2022-11-28"
	// maxAnswer holds a page of a hundred bodies of the greatest length.
	maxAnswer = 64 << 20
	// maxFailures and maxLimits bound the tries for one request.
	maxFailures = 4
	maxLimits   = 6
)

// A request is for a path of the API, or for a whole URL that the API has given.
type request struct {
	// method is GET where it is empty.
	method, path, accept string
	body                 any
}

func (c *Client) call(ctx context.Context, repository string, call request) (answer, error) {
	as, err := c.accountFor(ctx, repository)
	if err != nil {
		return answer{}, err
	}
	got, err := c.send(ctx, as, call)
	if _, noToken := errors.AsType[*ghinstallation.HTTPError](err); noToken {
		// The App may have been installed anew, under another id.
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.installations, ownerOf(repository))
	}
	return got, err
}

func (c *Client) getJSON(ctx context.Context, repository, path string, into any) (answer, error) {
	got, err := c.call(ctx, repository, request{path: path})
	if err != nil {
		return got, err
	}
	return got, got.decode(into)
}

// send tries again after a rate limit, a server's error or a broken connection.
// A POST that failed may have been carried out, so only a rate limit repeats that.
func (c *Client) send(ctx context.Context, as *account, call request) (answer, error) {
	for failures, limits := 0, 0; ; {
		if err := c.awaitLimit(ctx, as, limits >= maxLimits); err != nil {
			return answer{}, err
		}
		got, err := c.sendOnce(ctx, as, call)
		if wait := got.limit(limits); wait > 0 {
			as.limitFor(wait)
			limits++
			continue
		}
		if err == nil {
			as.limitFor(got.untilReset())
			if err = got.err(); got.status < http.StatusInternalServerError {
				return got, err
			}
		}
		if failures == maxFailures || call.method == http.MethodPost || ctx.Err() != nil ||
			errors.Is(err, errElsewhere) || errors.Is(err, errTooLarge) {
			return answer{}, err
		}
		if err := c.cfg.Wait(ctx, time.Second/2<<failures, err.Error()); err != nil {
			return answer{}, err
		}
		failures++
	}
}

func (c *Client) sendOnce(ctx context.Context, as *account, call request) (answer, error) {
	r, err := c.rest.NewRequest(ctx, cmp.Or(call.method, http.MethodGet), call.path, call.body, gogithub.WithVersion(apiVersion))
	if err != nil || !c.isAPI(r.URL) {
		return answer{}, fmt.Errorf("not following %.200q: %w", call.path, errElsewhere)
	}
	if call.accept != "" {
		r.Header.Set("Accept", call.accept)
	}
	if as.token != "" {
		r.Header.Set("Authorization", "Bearer "+as.token)
	}
	return exchange(as.http, r, maxAnswer)
}

func exchange(client *http.Client, r *http.Request, limit int64) (answer, error) {
	response, err := client.Do(r)
	if err != nil {
		return answer{}, fmt.Errorf("reaching GitHub: %w", err)
	}
	defer response.Body.Close()
	tooLarge := fmt.Errorf("%w: the limit is %d MiB", errTooLarge, limit>>20)
	if response.ContentLength > limit {
		return answer{}, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return answer{}, fmt.Errorf("reading GitHub's answer: %w", err)
	}
	if int64(len(body)) > limit {
		return answer{}, tooLarge
	}
	return answer{status: response.StatusCode, header: response.Header, body: body}, nil
}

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

// limitFor delays all of the account's requests, not only the one that was refused.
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
