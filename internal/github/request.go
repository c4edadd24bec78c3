package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
)

const (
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
		if failures == maxFailures || call.method == http.MethodPost || ctx.Err() != nil || errors.Is(err, errElsewhere) || errors.Is(err, errTooLarge) {
			return answer{}, err
		}
		if err := c.cfg.Wait(ctx, time.Second/2<<failures, err.Error()); err != nil {
			return answer{}, err
		}
		failures++
	}
}

func (c *Client) sendOnce(ctx context.Context, as *account, call request) (answer, error) {
	r, err := c.rest.NewRequest(cmp.Or(call.method, http.MethodGet), call.path, call.body)
	if err != nil || !c.isAPI(r.URL) {
		return answer{}, fmt.Errorf("not following %.200q: %w", call.path, errElsewhere)
	}
	if call.accept != "" {
		r.Header.Set("Accept", call.accept)
	}
	if as.token != "" {
		r.Header.Set("Authorization", "Bearer "+as.token)
	}
	return exchange(as.http, r.WithContext(ctx), maxAnswer)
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
