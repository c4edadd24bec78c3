package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// connectTime keeps the warning about a registry out of reach quick.
	connectTime = 4 * time.Second
	// documentTime and maxDocument bound a list, a checksum file or a signature.
	documentTime = 20 * time.Second
	maxDocument  = 16 << 20
	// downloadTime lets the largest providers through at one megabit a second.
	downloadTime = 30 * time.Minute
)

var errNotFound = noBuild(errors.New("not found"))

// retries is how often a request is repeated after a broken connection, a 429 or a 5xx. The engines do the same.
const retries = 2

func newClient() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.RetryMax, client.RetryWaitMin = retries, 250*time.Millisecond
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.HTTPClient.Transport = &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTime}).DialContext,
		TLSHandshakeTimeout:   connectTime,
		ResponseHeaderTimeout: documentTime,
		IdleConnTimeout:       time.Minute,
		ForceAttemptHTTP2:     true,
	}
	client.HTTPClient.CheckRedirect = func(req *http.Request, via []*http.Request) error {
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		return checkScheme(via[0].URL, req.URL)
	}
	return client
}

// checkScheme refuses to leave TLS: the keys are only as good as the connection
// that brought them.
func checkScheme(from, to *url.URL) error {
	if from.Scheme == "https" && to.Scheme != "https" {
		return fmt.Errorf("refusing %s, which is not HTTPS", to.Redacted())
	}
	return nil
}

func (r *registry) get(ctx context.Context, base *url.URL, ref string) (*http.Response, error) {
	at, err := base.Parse(ref)
	if err != nil || ref == "" {
		return nil, noBuild(fmt.Errorf("the registry gave %q as a URL", ref))
	}
	if err := checkScheme(base, at); err != nil {
		return nil, noBuild(err)
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "reprodesk")
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp, nil
	}
	_ = resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
		return nil, fmt.Errorf("%s is %w", at.Redacted(), errNotFound)
	}
	return nil, fmt.Errorf("%s answered %s", at.Redacted(), resp.Status)
}

// read returns a small document, and where it came from after redirects.
func (r *registry) read(ctx context.Context, base *url.URL, ref string) ([]byte, *url.URL, error) {
	ctx, cancel := context.WithTimeout(ctx, documentTime)
	defer cancel()
	resp, err := r.get(ctx, base, ref)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxDocument+1))
	if len(body) > maxDocument {
		err = fmt.Errorf("%s is larger than 16 MiB", resp.Request.URL.Redacted())
	}
	return body, resp.Request.URL, err
}

func (r *registry) download(ctx context.Context, base *url.URL, ref, file, what string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	resp, err := r.get(ctx, base, ref)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.ContentLength > maxBinary {
		return noBuild(errTooLarge)
	}
	defer watchDownload(r.say, what, filepath.Dir(file), resp.ContentLength)()
	return save(file, resp.Body)
}
