// Package github talks to GitHub or GitHub Enterprise: it reads a repository's issues,
// comments and releases, the files that a report links, and webhook deliveries; it
// writes comments and labels; and it signs people in.
//
// go-github builds the requests and checks signatures. The types are our own, because they redact text as it is
// decoded. So are paging and retries, because a sync stores its place and goes by GitHub's clock.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v88/github"
	"golang.org/x/time/rate"

	"github.com/reprodesk/reprodesk/internal/pause"
)

// DefaultURL is the public GitHub.
const DefaultURL = "https://github.com"

// Config says which GitHub to read, and as whom. The zero value reads the public
// one anonymously, which allows 60 requests an hour.
type Config struct {
	// URL is the address of the web pages. That of the API follows from it.
	URL   string
	Token string
	// AppID and AppKey, a PEM private key, sign in as a GitHub App.
	AppID  int64
	AppKey []byte
	// Patience is the longest wait for a rate limit. A longer one is a *LimitError.
	Patience time.Duration
	// Wait sits out a rate limit or a failure. By default it sleeps.
	Wait func(ctx context.Context, d time.Duration, why string) error
}

// Client is safe for concurrent use.
type Client struct {
	cfg      Config
	web, api *url.URL
	// rest builds requests. It sends none.
	rest *gogithub.Client
	app  *ghinstallation.AppsTransport
	// visitor has no credentials.
	own, visitor *account
	// writes keeps within the limits on making content: 80 a minute and 500 an hour.
	writes *rate.Limiter

	mu            sync.Mutex
	installations map[string]*account // The key is the owner, in lower case.
}

// An account is one set of credentials, which has rate limits of its own.
type account struct {
	http  *http.Client
	token string

	mu      sync.Mutex
	limited time.Time
}

// requestTimeout covers a whole answer. GitHub itself gives up after ten seconds.
const requestTimeout = time.Minute

// New checks the configuration, and sends no request.
func New(cfg Config) (*Client, error) {
	web, api, err := addresses(cmp.Or(strings.TrimSpace(cfg.URL), DefaultURL))
	if err != nil {
		return nil, err
	}
	if cfg.Wait == nil {
		cfg.Wait = func(ctx context.Context, d time.Duration, _ string) error { return pause.For(ctx, d) }
	}
	cfg.Token = strings.TrimSpace(cfg.Token)
	c := &Client{cfg: cfg, web: web, api: api, installations: map[string]*account{}}
	if c.rest, err = gogithub.NewClient(gogithub.WithURLs(new(api.String()), nil), gogithub.WithUserAgent("reprodesk")); err != nil {
		return nil, err
	}
	c.writes = rate.NewLimiter(rate.Every(time.Hour/450), 40)
	c.own, c.visitor = c.newAccount(http.DefaultTransport), c.newAccount(http.DefaultTransport)
	c.own.token = cfg.Token
	switch {
	case cfg.AppID == 0 && len(cfg.AppKey) == 0:
	case cfg.AppID == 0 || len(cfg.AppKey) == 0:
		return nil, errors.New("a GitHub App needs both its id and its private key")
	case cfg.Token != "":
		return nil, errors.New("both a GitHub token and a GitHub App are set: keep one")
	default:
		if c.app, err = ghinstallation.NewAppsTransport(http.DefaultTransport, cfg.AppID, cfg.AppKey); err != nil {
			return nil, fmt.Errorf("reading the GitHub App's key, which should be the .pem file from its settings: %w", err)
		}
		c.app.BaseURL = strings.TrimSuffix(api.String(), "/")
	}
	return c, nil
}

// addresses also takes the API's address, which people give as often as the pages'.
func addresses(text string) (web, api *url.URL, err error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, nil, errors.New("the GitHub URL should look like https://github.example.com, with no user or password")
	}
	host := strings.ToLower(u.Host)
	if path := strings.Trim(u.Path, "/"); path != "" && path != "api/v3" {
		return nil, nil, fmt.Errorf("the GitHub URL has the path %q: give only %s://%s", u.Path, u.Scheme, host)
	}
	if strings.HasSuffix("."+host, ".github.com") || strings.HasSuffix(host, ".ghe.com") {
		host = strings.TrimPrefix(strings.TrimPrefix(host, "api."), "www.")
		return &url.URL{Scheme: "https", Host: host}, &url.URL{Scheme: "https", Host: "api." + host, Path: "/"}, nil
	}
	return &url.URL{Scheme: u.Scheme, Host: host}, &url.URL{Scheme: u.Scheme, Host: host, Path: "/api/v3/"}, nil
}

// URL returns the address of the web pages, with no slash at its end.
func (c *Client) URL() string { return c.web.String() }

// Identity says in a few words as whom the client reads.
func (c *Client) Identity() string {
	switch {
	case c.app != nil:
		return fmt.Sprintf("as GitHub App %d", c.cfg.AppID)
	case c.cfg.Token != "":
		return "with a token"
	}
	return "anonymously"
}

// Anonymous reports whether the client has no credentials.
func (c *Client) Anonymous() bool { return c.app == nil && c.cfg.Token == "" }

func (c *Client) newAccount(transport http.RoundTripper) *account {
	return &account{http: &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: redirectsTo(c.isAPI)}}
}

func (c *Client) isAPI(u *url.URL) bool {
	return u.Scheme == c.api.Scheme && strings.EqualFold(u.Host, c.api.Host)
}

var errElsewhere = errors.New("it leads away from the configured GitHub, or in a circle")

func redirectsTo(allowed func(*url.URL) bool) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, via []*http.Request) error {
		// A write that is redirected would go on as a read, and seem to have worked.
		if len(via) > 5 || via[0].Method != http.MethodGet || !allowed(next.URL) {
			return errElsewhere
		}
		return nil
	}
}

// accountFor returns the credentials for a repository. An App has one installation per owner.
func (c *Client) accountFor(ctx context.Context, repository string) (*account, error) {
	if c.app == nil || repository == "" {
		return c.own, nil
	}
	c.mu.Lock()
	known := c.installations[ownerOf(repository)]
	c.mu.Unlock()
	if known != nil {
		return known, nil
	}
	var installation struct{ ID int64 }
	answer, err := c.send(ctx, c.newAccount(c.app), request{path: "repos/" + repository + "/installation"})
	if errors.Is(err, ErrNotFound) {
		// This must not be ErrNotFound, or callers would take the issue for deleted.
		return nil, fmt.Errorf("%w: the GitHub App is not installed on %s, so install it there", ErrNoAccess, repository)
	}
	if err == nil {
		err = answer.decode(&installation)
	}
	if err != nil {
		return nil, err
	}
	known = c.newAccount(ghinstallation.NewFromAppsTransport(c.app, installation.ID))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.installations[ownerOf(repository)] = known
	return known, nil
}

func ownerOf(repository string) string {
	owner, _, _ := strings.Cut(strings.ToLower(repository), "/")
	return owner
}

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
