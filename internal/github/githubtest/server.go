// Package githubtest is a GitHub Enterprise on loopback. It pages, limits and
// fails as GitHub is documented to, and has a clock that a test can move.
package githubtest

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
)

// Token is the one personal access token that the server knows.
const Token = "test-token"

// Server is the fake. Its exported fields, and those of its repositories, may be
// changed while no request is under way, or in Before.
type Server struct {
	URL string
	// Quota is the hourly limit with credentials. Without, it is 60.
	Quota int
	// Cursors adds "after" to the links of the issue list, as github.com does.
	Cursors bool
	// PrivateMode refuses every request that has no credentials, though repositories are not marked private.
	PrivateMode bool
	// Before, if set, sees each request of the API with its number, from 1. It
	// returns true if it has answered.
	Before func(n int, w http.ResponseWriter, r *http.Request) bool
	// After, if set, sees each request that has been carried out. If it returns
	// true, the answer is lost.
	After func(r *http.Request) bool
	// Visitor is the login that the browser is signed in with.
	Visitor string
	// Gists holds files by a Gist's id and their name.
	Gists map[string]map[string]string
	// Pages are served beside the API, such as attachments.
	Pages *http.ServeMux

	mu           sync.Mutex
	ahead        atomic.Int64 // This is in nanoseconds.
	requests     int
	early        int
	lastID       atomic.Int64
	windows      map[string]*window
	notBefore    time.Time
	repositories []*Repository
	app          app
	challenges   map[string]string // The key is an OAuth code.
}

type window struct {
	used  int
	reset time.Time
}

// New starts a server, which stops with the test.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{Quota: 5000, Gists: map[string]map[string]string{}, Pages: http.NewServeMux(), windows: map[string]*window{}}
	api := s.routes()
	s.Pages.HandleFunc("/api/v3/", func(w http.ResponseWriter, r *http.Request) { s.serve(api, w, r) })
	s.Pages.HandleFunc("POST /api/graphql", func(w http.ResponseWriter, r *http.Request) { s.serve(api, w, r) })
	s.Pages.HandleFunc("GET /gist/{id}/archive/HEAD.zip", s.getGistArchive)
	s.oauthRoutes()
	server := httptest.NewServer(s.Pages)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Config returns a client's configuration with the token. Its waits move the
// server's clock and take no time.
func (s *Server) Config() github.Config {
	return github.Config{URL: s.URL, Token: Token, Patience: 2 * time.Hour, Wait: func(ctx context.Context, d time.Duration, _ string) error {
		s.Advance(d)
		return ctx.Err()
	}}
}

// Client returns a client with Config.
func (s *Server) Client(t testing.TB) *github.Client {
	t.Helper()
	client, err := github.New(s.Config())
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// Advance moves the server's clock.
func (s *Server) Advance(d time.Duration) { s.ahead.Add(int64(d)) }

// CatchUp moves a clock that was set back to the present.
func (s *Server) CatchUp() { s.ahead.Store(max(s.ahead.Load(), 0)) }

func (s *Server) now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())).UTC() }

// Requests counts the requests of the API, and those among them that came
// although the server had said to wait.
func (s *Server) Requests() (all, early int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests, s.early
}

// Settle waits for the request that is being carried out, and orders the caller's changes
// before the next. It is needed where the client gave up early, or is another process.
func (s *Server) Settle() { s.Requests() }

// Limit answers with a secondary rate limit. With no retryAfter it sends no
// header, which asks for a minute.
func (s *Server) Limit(w http.ResponseWriter, status int, retryAfter time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notBefore = s.now().Add(time.Minute)
	if retryAfter > 0 {
		s.notBefore = s.now().Add(retryAfter)
		w.Header().Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
	}
	refuse(w, status, "You have exceeded a secondary rate limit.")
}

func (s *Server) serve(api http.Handler, w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests++
	n := s.requests
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	if s.now().Before(s.notBefore) {
		s.early++
	}
	s.mu.Unlock()
	if s.Before != nil && s.Before(n, w, r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	quota, credentials := s.Quota, r.Header.Get("Authorization")
	switch {
	case credentials == "" && s.PrivateMode:
		refuse(w, http.StatusUnauthorized, "Must authenticate to access this API.")
		return
	case credentials == "":
		quota = 60
	case credentials != "Bearer "+Token && !s.app.knows(credentials):
		refuse(w, http.StatusUnauthorized, "Bad credentials")
		return
	}
	hour := s.windows[credentials]
	if hour == nil || !s.now().Before(hour.reset) {
		hour = &window{reset: s.now().Add(time.Hour).Truncate(time.Second)}
		s.windows[credentials] = hour
	}
	hour.used++
	w.Header().Set("X-Ratelimit-Limit", strconv.Itoa(quota))
	w.Header().Set("X-Ratelimit-Remaining", strconv.Itoa(max(quota-hour.used, 0)))
	w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(hour.reset.Unix(), 10))
	if hour.used > quota {
		s.notBefore = hour.reset
		refuse(w, http.StatusForbidden, "API rate limit exceeded.")
		return
	}
	if s.After == nil {
		api.ServeHTTP(w, r)
		return
	}
	held := httptest.NewRecorder()
	if api.ServeHTTP(held, r); s.After(r) {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), held.Header())
	w.WriteHeader(held.Code)
	_, _ = held.Body.WriteTo(w)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have been killed.
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message, "status": strconv.Itoa(status)})
}
