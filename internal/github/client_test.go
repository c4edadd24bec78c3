package github_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
)

const name = "hashicorp/terraform-provider-random"

func client(t *testing.T, cfg github.Config) *github.Client {
	t.Helper()
	c, err := github.New(cfg)
	require.NoError(t, err)
	return c
}

func TestConfiguration(t *testing.T) {
	for given, want := range map[string]string{
		"": "https://github.com", "https://api.github.com/": "https://github.com", "GitHub.example.com": "https://github.example.com",
		"https://git.example.com/api/v3/": "https://git.example.com", "https://api.team.ghe.com": "https://team.ghe.com",
	} {
		assert.Equal(t, want, client(t, github.Config{URL: given}).URL())
	}
	for want, cfg := range map[string]github.Config{
		"no user or password": {URL: "https://me:secret@git.example.com"},
		"has the path":        {URL: "https://github.com/" + name},
		"both its id":         {AppID: 1},
		"keep one":            {AppID: 1, AppKey: []byte("x"), Token: "t"},
		".pem file":           {AppID: 1, AppKey: []byte("x")},
	} {
		_, err := github.New(cfg)
		assert.ErrorContains(t, err, want)
	}
}

func TestParseRepository(t *testing.T) {
	c := client(t, github.Config{})
	for _, text := range []string{
		" " + name + "\n", name + "/", "github.com/" + name, "https://www.github.com/" + name + "/issues?q=x", "git@github.com:" + name + ".git",
	} {
		got, err := c.ParseRepository(text)
		require.NoError(t, err)
		assert.Equal(t, name, got)
	}
	for _, text := range []string{"", "random", "a/b/c", "a/..", "a/b?x=1", "https://git.example.com/a/b"} {
		_, err := c.ParseRepository(text)
		assert.Error(t, err, text)
	}
	assert.Equal(t, "azure/azapi", github.ProviderOf("Azure/terraform-provider-azapi"))
	assert.Equal(t, "hashicorp/aws", github.ProviderOf("terraform-providers/terraform-provider-aws"))
	assert.Empty(t, github.ProviderOf("pulumi/pulumi-azure"))
}

func TestCredentials(t *testing.T) {
	server := githubtest.New(t)
	server.Repository(name).Private = true
	for _, cfg := range []github.Config{server.Config(), server.AppConfig(t)} {
		got, err := client(t, cfg).Repository(t.Context(), name)
		require.NoError(t, err)
		assert.True(t, got.Private)
	}
	_, err := client(t, github.Config{URL: server.URL}).Repository(t.Context(), name)
	require.ErrorIs(t, err, github.ErrNotFound)
	_, err = client(t, github.Config{URL: server.URL, Token: "expired"}).Repository(t.Context(), name)
	require.ErrorContains(t, err, "check the token")
	_, err = client(t, server.AppConfig(t)).Repository(t.Context(), "other/repository")
	require.ErrorContains(t, err, "not installed on other/repository")
}

func TestLimitsAreWaitedOut(t *testing.T) {
	server := githubtest.New(t)
	server.Repository(name).Private = true
	server.Quota = 2
	server.Before = func(n int, w http.ResponseWriter, _ *http.Request) bool {
		switch n {
		case 1:
			server.Limit(w, http.StatusForbidden, 0)
		case 2:
			server.Limit(w, http.StatusTooManyRequests, 5*time.Minute)
		case 3:
			http.Error(w, "<html>", http.StatusBadGateway)
		}
		return n <= 3
	}
	cfg := server.Config()
	for _, c := range []*github.Client{client(t, cfg), client(t, cfg)} {
		for range 4 {
			_, err := c.Repository(t.Context(), name)
			require.NoError(t, err)
		}
	}
	all, early := server.Requests()
	assert.Equal(t, 3+8+1, all, "only the second client, which cannot know, meets the hourly limit")
	assert.Zero(t, early)
}

func TestALongLimitIsAnError(t *testing.T) {
	server := githubtest.New(t)
	server.Repository(name)
	c := client(t, github.Config{URL: server.URL})
	var err error
	for range 70 {
		_, err = c.Repository(t.Context(), name)
	}
	var limit *github.LimitError
	require.ErrorAs(t, err, &limit)
	assert.Contains(t, err.Error(), "REPRODESK_GITHUB_TOKEN")
	all, _ := server.Requests()
	assert.Equal(t, 60, all)
}

func TestLastingFailuresEnd(t *testing.T) {
	for status, tries := range map[int]int{http.StatusForbidden: 1, http.StatusBadGateway: 5, http.StatusTooManyRequests: 6} {
		server := githubtest.New(t)
		server.Before = func(_ int, w http.ResponseWriter, _ *http.Request) bool {
			w.WriteHeader(status)
			return true
		}
		_, err := server.Client(t).Repository(t.Context(), name)
		require.Error(t, err)
		all, _ := server.Requests()
		assert.Equal(t, tries, all, status)
	}
}

func TestTheTokenStaysWithGitHub(t *testing.T) {
	server, other := githubtest.New(t), githubtest.New(t)
	server.Before = func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n == 1 {
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusMovedPermanently)
		} else {
			w.Header().Set("Link", fmt.Sprintf(`<%s/api/v3/x>; rel="next"`, other.URL))
			fmt.Fprint(w, "[]")
		}
		return true
	}
	for range 2 {
		_, err := server.Client(t).Milestones(t.Context(), name)
		require.ErrorContains(t, err, "leads away")
	}
	all, _ := other.Requests()
	assert.Zero(t, all)
}

func TestAWalkMissesNothingThatMoves(t *testing.T) {
	for _, cursors := range []bool{false, true} {
		server := githubtest.New(t)
		server.Cursors = cursors
		repo := server.Repository(name)
		for range 450 {
			repo.Open("reporter", "title", "")
		}
		server.Before = func(n int, _ http.ResponseWriter, _ *http.Request) bool {
			repo.Touch(&repo.Issues[n].Post)
			return false
		}
		seen, last := map[int32]bool{}, github.Cursor{}
		take := func(page []github.Issue, next github.Cursor) error {
			for _, issue := range page {
				seen[issue.Number] = true
			}
			last = next
			return nil
		}
		require.NoError(t, server.Client(t).Issues(t.Context(), name, last, take))
		assert.Len(t, seen, 450)

		server.Before = nil
		server.Advance(time.Hour)
		require.NoError(t, server.Client(t).Issues(t.Context(), name, last, take))
		clear(seen)
		repo.Touch(&repo.Issues[99].Post)
		require.NoError(t, server.Client(t).Issues(t.Context(), name, last, take))
		assert.Equal(t, map[int32]bool{100: true}, seen)
	}
}
