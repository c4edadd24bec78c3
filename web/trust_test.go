package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web/auth"
)

func (v *visitor) add(title string) {
	v.submit(v.get("/import"), "/import", "text", strings.Replace(report, "Long passwords fail to create", title, 1))
}

func TestAToastNamesItsIssueAndAnUndoSparesOtherDecisions(t *testing.T) {
	v := withTwoAlike(t)
	accepted := v.decide("2", "do", "accept")
	require.Regexp(t, "Accepted: ?Hash error", accepted.text())
	v.decide("2", "do", "take")
	require.Contains(t, v.submit(accepted, "/decisions/1/undo").text(), "Undone")
	require.Equal(t, []int{0, 1}, []int{v.finds("is:accepted"), v.finds("assignee:me")})
}

func TestARefusedFormKeepsItsTextAndTicksWithScriptsOff(t *testing.T) {
	v := withTwoAlike(t)
	refused := v.decide("2", "do", "duplicate", "of", "that one")
	require.Contains(t, refused.text(), "names no issue")
	require.Equal(t, "that one", refused.form(t, "/triage").Get("of"))
	v.submit(refused, "/triage", "of", "#1")
	require.Equal(t, 1, v.finds("is:duplicate"))
}

func TestNothingIsOverwrittenInSilence(t *testing.T) {
	v := withTwoAlike(t)
	v.submit(v.get("/?q=bcrypt"), "/views", "name", "Hashing")
	require.Contains(t, v.submit(v.get("/?q=hash"), "/views", "name", "hashing").text(), "Choose another name")

	tokens := v.get("/tokens")
	require.Contains(t, v.submit(tokens, "/tokens", "name", "bot").text(), "Copy the token now")
	require.Equal(t, 1, strings.Count(v.submit(tokens, "/tokens", "name", "bot").body, "/revoke"), "a reload made a second token")

	stale := v.get("/issues/1")
	v.decide("1", "do", "rule", "ruling", "by_design")
	refused := v.submit(stale, "/triage", "do", "rule", "ruling", "upstream")
	require.Equal(t, http.StatusConflict, refused.StatusCode)
	require.Contains(t, v.get("/issues/1/fixed?version=3.5.1").text(), "has ruled on it (by design)")
	require.Contains(t, v.submit(refused, "/triage").text(), "Upstream")
}

func TestDuplicatesPointAtAnIssueThatIsNone(t *testing.T) {
	v := withTwoAlike(t)
	v.add("Third")
	v.add("Fourth")
	v.decide("3", "of", "report 2")
	marked := v.decide("2", "of", "#1")
	v.decide("4", "of", "report 2")
	for _, id := range []string{"2", "3", "4"} {
		page := v.get("/issues/" + id).text()
		require.Contains(t, page, "A duplicate of #1", id)
		require.Regexp(t, `Is it fixed\? ?Claimed in 3.5.1`, page, "the original answers for it")
	}
	v.submit(marked, "/decisions/2/undo")
	require.Contains(t, v.get("/issues/3").text(), "A duplicate of report 2")
	require.Contains(t, v.decide("2", "of", "#4").text(), "has no issue", "#4 is not the fourth report")
}

func TestAllThatMatchAreDecidedTogether(t *testing.T) {
	v := withTwoAlike(t)
	require.Contains(t, v.decide("", "do", "accept", "q", "bcrypt", "all", "3").text(), "now matches 2 issues")
	v.decide("", "do", "accept", "q", "bcrypt", "all", "2")
	require.Equal(t, 2, v.finds("is:accepted"))
}

func TestACountLeadsToAsManyIssues(t *testing.T) {
	v := withTwoAlike(t)
	v.submit(v.get("/import"), "/import", "text", "# random_pet crashes beside random_password\n\n```hcl\n"+
		"resource \"random_pet\" \"a\" {}\nresource \"random_password\" \"a\" {}\n```\n")
	v.decide("2", "do", "rule", "ruling", "upstream")
	counted := regexp.MustCompile(`(?s)href="(/\?q=[^"]*(?:about|symptom)%3A[^"]*)".*?<span(?: class="muted")?>(\d+)</span>`)
	for _, page := range []string{"/insights", "/", "/?q=symptom%3Aerror,crash"} {
		body := v.get(page).body
		links := counted.FindAllStringSubmatch(body[max(0, strings.Index(body, `class="list-head"`)):], 4)
		require.NotEmpty(t, links, page)
		for _, link := range links {
			require.Equal(t, link[2], fmt.Sprint(strings.Count(v.get(html.UnescapeString(link[1])).body, "data-row")), link[1])
		}
	}
}

func TestSigningInSurvivesADoubleClickAndReturnsToThePage(t *testing.T) {
	v := visit(t, storetest.New(t))
	link, err := auth.NewLink(t.Context(), access.In(v.store))
	require.NoError(t, err)
	require.Contains(t, v.get("/tokens").body, "/sign-in?back=%2Ftokens")
	v.get("/sign-in?back=%2Ftokens")
	page := v.get(link)

	// The first answer never arrives, and nor does its cookie.
	lost, site := *v, page.Request.URL
	jar, _ := cookiejar.New(nil)
	jar.SetCookies(site, v.client.Jar.Cookies(site))
	lost.client = &http.Client{Jar: jar}
	lost.submit(page, auth.SignInPath)
	require.Equal(t, "/tokens", v.submit(page, auth.SignInPath).Request.URL.Path)

	other := visit(t, v.store)
	require.Contains(t, other.submit(other.get(link), auth.SignInPath).text(), "has been used")
	other.get("/sign-in?back=" + url.QueryEscape("//elsewhere.test/insights"))
	link, _ = auth.NewLink(t.Context(), access.In(v.store))
	require.Equal(t, other.base+"/insights", other.submit(other.get(link), auth.SignInPath).Request.URL.String())
}

func TestTheEditorAndTheFacts(t *testing.T) {
	v := withTwoAlike(t)
	const edit = "/issues/2/edit"
	for i := range 22 {
		v.submit(v.get(edit), edit, "do", "save", "file-0-0", fmt.Sprintf("resource \"random_password\" \"long\" {\n  length = %d\n}\n", i+1))
	}
	require.Contains(t, v.get("/issues/2/revisions").body, "revisions?before=3")
	require.Regexp(t, "Revision 2.*Revision 1", v.get("/issues/2/revisions?before=3").text())
	require.Contains(t, v.get("/issues/2/export/scenario.zip").Header.Get("Content-Disposition"), "report-2.zip")
	require.Contains(t, v.get("/issues/2/export/test.go").body, "report2(")

	for _, files := range []string{"null", `{"main.tf": null}`} {
		for _, do := range []string{"save", "fields", "add"} {
			text := `{"format": 1, "provider": "hashicorp/random", "symptom": {"kind": "crash"}, "steps": [{"action": "apply", "files": ` + files +
				`}]}`
			for _, field := range []string{"json", "scenario"} {
				require.Less(t, v.submit(v.get(edit), edit, "do", do, field, text).StatusCode, http.StatusInternalServerError)
			}
			require.Equal(t, http.StatusOK, v.get("/issues/2").StatusCode)
		}
	}
	secret := "resource \"random_password\" \"long\" {\n  length = 9\n}\nlocals {\n  client_secret = \"Zk8q3VbN7xT2mLp9Rw4Y\"\n}\n"
	require.Contains(t, v.submit(v.get(edit), edit, "do", "save", "kind", "error", "file-0-0", secret).text(), "looked like a secret")

	v.submit(v.get("/issues/2/facts"), "/issues/2/facts", "symptom", "perpetual_diff")
	require.Equal(t, "perpetual_diff", v.get(edit).form(t, edit).Get("kind"))
	v.submit(v.get("/issues/2/facts"), "/issues/2/facts", "provider", "hashicorp/tls")
	bug, err := v.store.GetBug(t.Context(), 2)
	require.NoError(t, err)
	require.Equal(t, []any{"hashicorp/tls", int32(0)}, []any{bug.Provider, bug.Revision})
}

func TestSlipsAreCaughtAndOneScenarioClosesItsReports(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.publish(badBuild, badBuild)
	put(t, d.store, report)
	d.add("Hash error")
	require.Equal(t, verdict.Reproduced, d.settled().Outcome)
	require.Regexp(t, "Newly reproduced ?2 issues.*Long passwords", d.get("/today").text())

	page := d.get("/issues/1")
	require.Contains(t, page.text(), "the same error, which this scenario shows on its version 3.5.0")
	require.Contains(t, page.text(), "This scenario reproduces 1 other report")

	d.submit(page, "/issues/1/run", "version", "9.9.9")
	_, kept := d.settled().Strip.Cell("9.9.9")
	require.False(t, kept)
	require.Contains(t, d.get("/issues/1").text(), "Did not run 9.9.9: there is no such release")
	require.NotContains(t, d.get("/providers/hashicorp/random").text(), "9.9.9")

	assert := func(assertion string) response {
		form := page.form(t, "/issues/1/run")
		form.Set("assertion", assertion)
		return d.post("/issues/1/assertion", form)
	}
	require.Contains(t, assert(`random_pasword.long.result != ""`).text(), "The nearest is random_password.long")
	require.Equal(t, "random_password.long.length == 96", assert("random_password.long.length == 96").form(t,
		"/issues/1/assertion").Get("assertion"))
}

func TestTheAPIsExamplesCanBePasted(t *testing.T) {
	v := visit(t, storetest.New(t))
	require.Contains(t, v.get("/api/docs").text(),
		"curl '"+v.base+`/api/v1/decisions' -X POST \ -H "Authorization: Bearer $REPRODESK_TOKEN" \ -H 'Content-Type: application/json' \ `+
			`--data-binary '{"do":"accept","issue_ids":[1]}'`)
}
