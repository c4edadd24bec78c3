package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	usecases "github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

func (m *team) sql(statement string) {
	_, err := m.syncer.Store.Pool.Exec(m.t.Context(), statement)
	require.NoError(m.t, err)
}

func (m *team) turnPrivate(id int) {
	m.repos[id-1].Private = true
	m.sql(fmt.Sprint("UPDATE repositories SET private = true WHERE id = ", id))
}

func TestADuplicateThatTurnsPrivateLeavesThePublicPage(t *testing.T) {
	m := newTeam(t, false)
	m.visitor().signIn("admin").decide("2", "of", "report 1")
	require.Contains(t, m.visitor().get("/issues/1").text(), "1 duplicate")
	m.turnPrivate(2)
	require.NotRegexp(t, "1 duplicate|of someone", m.visitor().get("/issues/1").text())
}

func TestAnOriginalThatTurnsPrivateAnswersForNoOtherRepository(t *testing.T) {
	m := newTeam(t, false)
	m.visitor().signIn("admin").decide("1", "of", "report 2")
	m.sql(`UPDATE bugs SET strip = s, measured = s FROM (SELECT '[{"version": "3.4.0", "verdict": ` +
		`"affected", "measured": true}]'::json AS s) x WHERE id = 2`)
	const path = "/issues/1/fixed?version=3.4.0"
	require.Contains(t, m.visitor().get(path).text(), "3.4.0 is affected")
	m.turnPrivate(1)
	m.turnPrivate(2)
	require.Contains(t, m.as("reader").get(path).text(), "Unknown for 3.4.0")
}

func TestAViewsNameIsForThoseWhoShareIt(t *testing.T) {
	m := newTeam(t, false)
	require.NoError(t, search.For(m.syncer.Store, workflow.Admins, "admin").SaveView(t.Context(), "Embargoed", "is:open"))
	require.Contains(t, m.as("triager").get("/?q=is:open").text(), "Embargoed")
	require.NotContains(t, m.as("stranger").get("/?q=is:open").text(), "Embargoed")
}

func TestHiddenDecisionsDoNotFillAPageOfActivity(t *testing.T) {
	m := newTeam(t, false)
	m.turnPrivate(2)
	admin := m.visitor().signIn("admin")
	admin.decide("1", "do", "accept")
	m.sql(`WITH d AS (INSERT INTO decisions (actor, text) SELECT 'admin', 'Assigned to somebody' FROM generate_series(1, 50) RETURNING id)
		INSERT INTO decided (decision_id, bug_id, before, after) SELECT id, 2, '{}', '{}' FROM d`)
	triager := m.as("triager")
	page := triager.get("/activity")
	require.Contains(t, page.text(), "Accepted by admin")
	require.NotContains(t, page.text(), "somebody")

	m.sql("DELETE FROM issues WHERE id = 2")
	form := url.Values{"csrf": page.form(t, "/sign-out")["csrf"]}
	require.Equal(t, http.StatusNotFound, triager.post("/decisions/2/undo", form).StatusCode, "a decision on issues that are gone")
}

func TestAnImportedFileIsNotPublicUnlessItsImporterSaysSo(t *testing.T) {
	m := newTeam(t, false)
	admin := m.visitor().signIn("admin")
	embargoed := strings.Replace(report, "Long passwords fail to create", "Embargoed", 1)
	require.Contains(t, admin.submit(admin.get("/import"), "/import", "text", embargoed).text(), "Not public")
	require.Contains(t, admin.get("/?q=embargoed").text(), "1 issue")
	for _, other := range []*visitor{m.visitor(), m.as("stranger"), m.as("triager")} {
		require.Equal(t, http.StatusNotFound, other.get("/issues/3").StatusCode)
		for _, path := range []string{"/", "/issues/1", "/providers/hashicorp/random", "/api/v1/issues", "/api/v1/changes"} {
			require.NotContains(t, other.get(path).body, "Embargoed", path)
		}
	}
	admin.submit(admin.get("/import"), "/import", "text", embargoed, "public", "yes")
	require.Contains(t, m.visitor().get("/").text(), "Embargoed")
}

func TestMetricsTellAVisitorNothingOfPrivateRepositories(t *testing.T) {
	m := newTeam(t, false)
	require.Regexp(t, `(?s)reprodesk_bugs\{queue="new"\} 2\n.*reprodesk_failing_syncs 0`, m.visitor().get("/metrics").body)
	m.turnPrivate(2)
	metrics := m.visitor().get("/metrics").body
	require.Contains(t, metrics, `reprodesk_bugs{queue="new"} 1`)
	require.NotRegexp(t, "reprodesk_(job|deliveries|failing_syncs|database_bytes)", metrics)
}

func TestADeskThatRequiresSignInShowsAVisitorNothing(t *testing.T) {
	m := newTeam(t, false)
	server := httptest.NewServer(web.New(web.Config{Desk: usecases.New(m.syncer, nil), Sessions: auth.Sessions{RequireSignIn: true}}))
	defer server.Close()
	m.base = server.URL
	v := m.visitor()
	for _, path := range []string{"/", "/issues/1", "/issues/1/thread", "/insights", "/metrics", "/api/v1/issues", "/mcp"} {
		page := v.get(path)
		require.Equal(t, http.StatusUnauthorized, page.StatusCode, path)
		require.NotContains(t, page.body, "random", path)
	}
	require.NotContains(t, v.get(auth.SignInPath).body, "random", "the side bar names the providers")
	require.Equal(t, http.StatusOK, v.get("/healthz").StatusCode)
	require.Contains(t, v.signIn("admin").get("/").text(), "Long passwords")
}
