package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	usecases "github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

// team is a desk with sign-in through a fake GitHub. Its repositories and their
// issues have the ids 1 and 2.
type team struct {
	t      *testing.T
	fake   *githubtest.Server
	repos  []*githubtest.Repository
	syncer *githubsync.Syncer
	base   string
}

func newTeam(t *testing.T, private bool) *team {
	t.Helper()
	m := &team{t: t, fake: githubtest.New(t)}
	m.syncer = &githubsync.Syncer{Store: storetest.New(t), GitHub: m.fake.Client(t)}
	m.fake.Advance(-time.Hour)
	_, body, _ := strings.Cut(report, "\n")
	for _, owner := range []string{"hashicorp", "someone"} {
		repo := m.fake.Repository(owner + "/terraform-provider-random")
		repo.Private = private
		repo.Open("reporter", "Long passwords of "+owner, body)
		m.repos = append(m.repos, repo)
		repository, err := m.syncer.Add(t.Context(), repo.Name, githubsync.Settings{Provider: "hashicorp/random"})
		require.NoError(t, err)
		require.NoError(t, m.syncer.Sync(t.Context(), repository.ID, githubsync.SyncOptions{}))
	}
	m.repos[0].Roles = map[string]string{"reader": "read", "triager": "triage", "owner": "admin"}
	m.repos[1].Roles = map[string]string{"neighbour": "admin"}
	s := m.syncer.Store
	require.NoError(t, triage.Actor{Store: s, BugID: 1, Name: "colleague"}.AddNote(t.Context(), "a confidential note"))
	sessions := auth.Sessions{OAuth: m.syncer.GitHub.OAuth(githubtest.ClientID, githubtest.ClientSecret)}
	server := httptest.NewServer(web.New(web.Config{Desk: usecases.New(m.syncer, runnertest.Toolchain(t)), Sessions: sessions}))
	t.Cleanup(server.Close)
	m.base = server.URL
	return m
}

func (m *team) visitor() *visitor {
	v := visit(m.t, m.syncer.Store)
	v.base = m.base
	return v
}

// callback goes to GitHub as login, and returns the address that GitHub sends the browser back to.
func (m *team) callback(v *visitor, login string) string {
	m.fake.Visitor = login
	v.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == auth.CallbackPath {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return v.get(auth.GitHubPath).Header.Get("Location")
}

func (m *team) as(login string) *visitor {
	v := m.visitor()
	require.Contains(m.t, v.get(m.callback(v, login)).text(), login+"Sign out")
	return v
}

func TestSignInThroughGitHub(t *testing.T) {
	m := newTeam(t, true)
	first, second := m.visitor(), m.visitor()
	assert.Contains(t, first.get(auth.SignInPath).text(), "Sign in with GitHub")
	back := m.callback(first, "triager")
	assert.Contains(t, second.get(back).text(), "did not start in this browser")

	own, err := url.Parse(m.callback(second, "stranger"))
	require.NoError(t, err)
	swapped := regexp.MustCompile(`state=\w+`).ReplaceAllString(back, "state="+own.Query().Get("state"))
	assert.Contains(t, second.get(swapped).text(), "GitHub did not sign you in", "another browser's code")

	triager := m.as("triager")
	assert.Equal(t, http.StatusOK, triager.get("/issues/1/edit").StatusCode)
	age := func() {
		_, err := m.syncer.Store.Pool.Exec(t.Context(), "UPDATE roles SET expires_at = now()")
		require.NoError(t, err)
	}
	m.repos[0].Roles["triager"] = "read"
	age()
	assert.Equal(t, http.StatusForbidden, triager.get("/issues/1/edit").StatusCode, "a role that was taken away")
	assert.NotContains(t, triager.get("/").text(), "Long passwords", "lists take access to every private repository")
	m.repos[1].Roles["triager"] = "read"
	age()
	assert.Contains(t, triager.get("/").text(), "Long passwords of someone")

	m.fake.Before = func(_ int, w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadGateway)
		return true
	}
	age()
	assert.Equal(t, http.StatusNotFound, triager.get("/issues/1").StatusCode, "while GitHub does not tell")
}

// needs is the least that each guarded route takes. A write that is not here takes the desk's admin.
var needs = []struct {
	route *regexp.Regexp
	who   string
}{
	{regexp.MustCompile(`^(POST /(issues/1/|triage$|decisions/|providers/)|GET /issues/1/(edit|cloud|facts)$)`), "triager owner admin"},
	{regexp.MustCompile(`^(GET /activity$|POST /investigations/)`), "triager owner neighbour admin"},
	{regexp.MustCompile(`^(GET|POST) /repositories/1`), "owner admin"},
	{regexp.MustCompile(`^GET /repositories$`), "owner neighbour admin"},
	{regexp.MustCompile(`^POST /views`), "views"},
	{regexp.MustCompile(`^(POST |GET /(import|workers|deliveries|tokens)$)`), "admin"},
}

func mayUse(route, who string, private bool) bool {
	for _, need := range needs {
		if need.route.MatchString(route) {
			if need.who == "views" {
				return who == "admin" || !private && mayUse("GET /activity", who, false)
			}
			return strings.Contains(need.who, who)
		}
	}
	return !private || !strings.Contains(route, "/issues/1") || strings.Contains("reader triager owner admin", who)
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	for _, private := range []bool{false, true} {
		m := newTeam(t, private)
		people := map[string]*visitor{"visitor": m.visitor(), "admin": m.visitor().signIn("admin")}
		for _, login := range []string{"stranger", "reader", "triager", "owner", "neighbour"} {
			people[login] = m.as(login)
		}
		people["admin"].submit(people["admin"].get("/issues/1"), "/triage", "issue", "1", "do", "accept") // decision 1
		for who, v := range people {
			v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			form := url.Values{"issue": {"1"}, "do": {"accept"}, "provider": {"hashicorp/random"}}
			if who == "visitor" {
				form.Set(auth.CSRFField, v.get(auth.SignInPath+"?token=x").form(t, auth.SignInPath).Get(auth.CSRFField))
			} else {
				form.Set(auth.CSRFField, v.get("/").form(t, "/sign-out").Get(auth.CSRFField))
			}
			for _, method := range []string{http.MethodGet, http.MethodPost} {
				for _, path := range append(paths(method), "/?q=passwords") {
					if strings.HasPrefix(path, "/sign-") || method == http.MethodPost && strings.HasPrefix(path, "/?") {
						continue
					}
					checkRoute(t, v, method, path, form, who, private)
				}
			}
		}
	}
}

func TestWriteBackGoesThroughItsPreview(t *testing.T) {
	m := newTeam(t, false)
	const path = "/repositories/1/write-back"
	_, err := m.syncer.Store.Pool.Exec(t.Context(), "UPDATE bugs SET outcome = 'needs_info', reason = 'Please add <b>more</b>.'")
	require.NoError(t, err)
	owner := m.as("owner")
	assert.Contains(t, owner.submit(owner.get(path), path, "mode", "on").text(), "Look at the preview")
	assert.Contains(t, owner.submit(owner.get(path), path, "mode", "preview", "site", "desk").text(), "Write the desk's address like")
	page := owner.submit(owner.get(path), path, "mode", "preview", "label_needs_info", "waiting-response")
	assert.Contains(t, page.text(), "This report cannot be run yet. @reporter Please add <b>more</b>.")
	assert.Contains(t, page.text(), "waiting-response")
	stale := owner.submit(page, path, "mode", "on")
	assert.Contains(t, stale.text(), "For issues opened since")

	owner.submit(owner.get(path), path, "mode", "preview")
	assert.Contains(t, owner.submit(stale, path, "mode", "on").text(), "has stopped write-back")
	assert.NotContains(t, owner.get(path).text(), "For issues opened since")
}

func checkRoute(t *testing.T, v *visitor, method, path string, form url.Values, who string, private bool) {
	t.Helper()
	var page response
	route := method + " " + path
	if method == http.MethodGet {
		page = v.get(path)
	} else {
		page = v.post(path, form)
	}
	about := []any{"%s as %s, private: %v", route, who, private}
	if mayUse(route, who, private) {
		assert.NotContains(t, []int{401, 403, 500}, page.StatusCode, about...)
	} else if private {
		assert.Contains(t, []int{401, 403, 404}, page.StatusCode, about...)
	} else {
		assert.Contains(t, []int{401, 403}, page.StatusCode, about...)
	}
	if route == "GET /issues/1" {
		assert.Equal(t, mayUse(route, who, private), strings.Contains(page.body, "of hashicorp"), about...)
		assert.Equal(t, mayUse("POST /triage", who, private), strings.Contains(page.body, "confidential"), about...)
	}
	if !mayUse("GET /issues/1", who, private) {
		assert.NotContains(t, page.body, "Long passwords of hashicorp", about...)
	}
	if private && who != "admin" && who != "neighbour" {
		assert.NotRegexp(t, "of someone|someone/", page.body, about...)
	}
}
