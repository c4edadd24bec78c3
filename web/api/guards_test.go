package api_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/api"
)

// address fills an operation's path in, so that routes added later are tested too.
func address(o *huma.Operation) string {
	path := strings.NewReplacer("{owner}/{name}", "acme/secret", "{namespace}/{name}",
		"hashicorp/random", "{version}", "3.5.0").Replace(o.Path)
	if o.OperationID == "compare_versions" {
		path += "?from=3.5.0"
	}
	return regexp.MustCompile(`{\w+}`).ReplaceAllString(path, "1")
}

func TestEveryWriteNeedsItsScope(t *testing.T) {
	d := openDesk(t, unlimited)
	includes := map[string]string{"triage": "private propose", "admin": "private propose check triage"}
	for _, scope := range access.Scopes() {
		caller := d.as("bot", string(scope))
		for _, o := range api.Operations() {
			if api.ScopeOf(o) == "" {
				require.Equal(t, http.MethodGet, o.Method, o.OperationID)
				continue
			}
			// Everybody is an admin of this desk's pages, which must not count here.
			require.NotEmpty(t, d.want(401, o.Method, address(o), "{}").header.Get("WWW-Authenticate"))
			if api.ScopeOf(o) == string(scope) || strings.Contains(includes[string(scope)], api.ScopeOf(o)) {
				require.Contains(t, []int{200, 404, 422}, caller.do(o.Method, address(o), "{}").status, o.OperationID)
			} else {
				caller.want(403, o.Method, address(o), "{}")
			}
		}
	}
}

func TestAPrivateRepositoryShowsOnNoRoute(t *testing.T) {
	d := openDesk(t, unlimited)
	d.put("acme/secret", 1, "A secret bug")
	admin, outsider := d.as("admin", "admin"), d.as("outsider", "propose", "check")
	config := applying(`resource "random_password" "secret" { length = 96 }`)
	admin.want(202, "POST", "/issues/1/proposals", object{"scenario": applying("# a secret\n")})
	admin.want(200, "PUT", "/issues/1/scenario", object{"scenario": config, "base_revision": 0})
	require.NoError(t, d.store.InTx(t.Context(), func(tx *store.Tx) error {
		return tx.SaveRun(t.Context(), 1, record.Run{Steps: []record.Step{{Traffic: []record.Exchange{{URL: "secret"}}}}}, verdict.Verdict{}, "")
	}))
	d.sql(`UPDATE bugs SET affected = '{3.5.0}', strip = '[{"version": "3.5.0", "verdict": "affected", "measured": true}]'`)
	d.sql("INSERT INTO releases (provider, version, has_build) VALUES ('hashicorp/random', '3.5.0', true)")
	admin.want(202, "POST", "/providers/hashicorp/random/probes", object{"resource": "random_secret", "versions": "3.5.0"})

	for _, o := range api.Operations() {
		if o.Method != http.MethodGet || api.ScopeOf(o) != "" || o.OperationID == "get_token" {
			continue
		}
		seen := admin.get(address(o))
		for _, caller := range []desk{d, outsider} {
			if strings.Contains(o.Path, "{") {
				caller.want(404, o.Method, address(o), nil)
			} else {
				body := caller.get(address(o)).body
				require.NotRegexp(t, `secret|issue_id|hashicorp|"total":1`, body, o.OperationID)
				require.NotEqual(t, seen.body, body, o.OperationID)
			}
		}
	}
	outsider.want(404, "POST", "/issues/1/proposals", object{"scenario": config})
	checks := object{"commit": "abcdef0", "against": "3.5.0", "results": []object{{"issue_id": 1, "revision": 1, "change": "fixed"}}}
	require.Contains(t, outsider.want(422, "POST", "/checks", checks).body, "There is no issue 1")
	admin.want(204, "POST", "/checks", checks)

	// Nor can it be reached through another issue's path.
	public := d.put("acme/open", 1, "Another")
	for _, rest := range []string{"runs/1", "runs/1/traffic", "proposals/1"} {
		d.want(404, "GET", fmt.Sprint("/issues/", public, "/", rest), nil)
	}
	require.Equal(t, "[]", d.get(fmt.Sprint("/issues/", public, "/similar")).at("items"))
}

func TestATokenFromThePage(t *testing.T) {
	d := openDesk(t, unlimited)
	require.Contains(t, d.submit("//tokens", "name=a+b&days=30").body, "Name the token in up to 40")
	require.Contains(t, d.submit("//tokens", "name=a&days=999").body, "1 to 366 days")
	require.Contains(t, html.UnescapeString(d.submit("//tokens", "name=a&days=1&scope=root").body), `no scope "root"`)
	bot := d
	bot.token = regexp.MustCompile(`rdk_\w+`).FindString(d.submit("//tokens", "name=helper&days=30&scope=triage").body)
	require.Equal(t, `["helper",["private","propose","triage"]]`, bot.get("/token").at("[name,scopes]"))
	require.NotContains(t, d.get("//tokens").body, bot.token)
	tokens, err := d.store.ListTokens(t.Context())
	require.NoError(t, err)
	require.NotContains(t, string(tokens[0].Digest), bot.token[4:])
	require.NotNil(t, tokens[0].UsedAt)

	d.submit("//tokens/1/revoke", "")
	require.Contains(t, bot.want(401, "GET", "/issues", nil).body, "revoked")
	old := d.as("old")
	d.sql("UPDATE tokens SET expires_at = now() - interval '1 second'")
	require.Contains(t, old.want(401, "GET", "/issues", nil).body, "expired")
	d.want(401, "GET", "/issues", nil, "Authorization", "Bearer rdk_UNKNOWN")
	d.want(401, "GET", "/issues", nil, "Authorization", "token")
}

func TestRateLimits(t *testing.T) {
	d := openDesk(t, api.Rates{Anonymous: 2, Token: 4, Writes: 1})
	// A loaded machine may earn a request back, so each limit is given a few tries.
	limited := func(caller desk, method, path, limit string, headers ...string) {
		t.Helper()
		for range 10 {
			if a := caller.do(method, path, "{}", headers...); a.status == 429 {
				require.Contains(t, a.at("detail"), limit)
				require.Regexp(t, `^[1-9]\d*$`, a.header.Get("Retry-After"))
				return
			}
		}
		t.Error("never refused:", limit)
	}
	limited(d, "GET", "/counts", "2 requests a minute without")
	limited(d, "POST", "//mcp", "2 requests a minute without")
	limited(d, "GET", "/counts", "2 requests a minute without", "Authorization", "Bearer rdk_GUESS", "X-Forwarded-For", "192.0.2.2")
	d.want(200, "GET", "/counts", nil, "X-Forwarded-For", "192.0.2.1")
	bot := d.as("bot", "propose")
	limited(bot, "POST", "/reports", "1 writes")
	bot.get("/counts")
	limited(bot, "GET", "/counts", "4 requests")
	d.as("another").get("/counts")
}

func TestBadRequests(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "admin")
	d.put("acme/open", 1, "A bug")
	proposal := func(scenario object) object { return object{"scenario": scenario} }
	for _, c := range []struct {
		status  int
		request string
		body    any
		says    string
	}{
		{404, "GET /nothing", nil, "openapi.json"},
		{404, "DELETE /issues/1", nil, "no such method"},
		{404, "GET /issues/99", nil, "nothing at this address"},
		{404, "GET /issues/1/scenario", nil, "no scenario"},
		{404, "GET /issues/1/export/scenario.zip", nil, "no scenario"},
		{404, "GET /repositories/a%00/b%ff/issues/1", nil, "nothing at this address"},
		{422, "GET /issues/one", nil, "path.id"},
		{422, "GET /issues?query=x", nil, "query.query"},
		{422, "GET /issues?q=colour:red", nil, "no qualifier colour"},
		{422, "GET /issues?limit=201", nil, "query.limit"},
		{422, "GET /issues?cursor=%00", nil, "no cursor"},
		{422, "GET /issues/1?wait=56", nil, "query.wait"},
		{422, "GET /issues/1/versions/latest", nil, "latest"},
		{422, "GET /providers/hashicorp/random/upgrade?from=old", nil, "old"},
		{400, "POST /reports", "{", "unexpected end"},
		{413, "POST /reports", object{"title": "Big", "body": strings.Repeat("x", 1<<20)}, "1 MiB"},
		{422, "POST /reports", object{"title": " ", "body": "x"}, "needs a title"},
		{422, "POST /reports", object{"title": "x", "body": "x", "provider": "no such/thing/"}, "not a provider"},
		{422, "POST /imports", object{}, "either text or url"},
		{422, "POST /issues/1/live", "no archive", "no scenario"},
		{422, "POST /issues/1/proposals", object{"scenario": applying(""), "verdict": "affected"}, "body.verdict"},
		{422, "POST /issues/1/proposals", proposal(applying("resource {")), "Step 1, main.tf"},
		{422, "POST /issues/1/proposals", proposal(applying("resource \"a_b\" \"c\" {\n provisioner \"local-exec\" {}\n}\n")), "provisioner"},
		{
			422, "POST /issues/1/proposals", proposal(object{
				"steps": []object{{"action": "apply", "files": object{"../x": ""}}},
			}), "plain relative path",
		},
		{409, "PUT /issues/1/scenario", object{"scenario": applying(""), "base_revision": 7}, "now revision 0"},
		{422, "PUT /issues/1/scenario", object{"scenario": applying(""), "base_revision": 0, "versions": []string{"newest"}}, "newest"},
		{422, "PUT /issues/1/corrections", object{"reported_version": "old"}, "old"},
		{422, "POST /checks", object{"commit": "main", "against": "1.0.0", "results": []object{}}, "body.commit"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		a := d.want(c.status, method, path, c.body)
		require.Contains(t, a.body, c.says, c.request)
		require.Less(t, len(a.body), 1000, c.request)
	}
	d.get("/issues?q=%00%ff")
	for _, path := range []string{"/issues", "//mcp"} {
		require.Equal(t, 403, d.do("GET", path, nil, "Host", "rebound.test").status)
	}
	require.Equal(t, "1", d.get("/counts").at("issues"))
}

func TestProposalsThatWait(t *testing.T) {
	d := openDesk(t, unlimited).as("bot", "triage")
	d.put("acme/open", 1, "A bug")
	proposal := object{"scenario": applying("")}
	for range 5 {
		d.want(202, "POST", "/issues/1/proposals", proposal)
	}
	require.NotEmpty(t, d.want(429, "POST", "/issues/1/proposals", proposal).header.Get("Retry-After"))
	require.Contains(t, d.want(422, "POST", "/issues/1/proposals/1/adopt", object{"base_revision": 0}).body, "this one is pending")
	first := d.get("/issues/1/proposals?limit=3")
	require.Equal(t, []string{"[5,4,3]", "[2,1]"}, []string{
		first.at("items.#.id"), d.get("/issues/1/proposals?cursor=" + first.at("next")).at("items.#.id"),
	})

	d.sql("UPDATE river_job SET state = 'cancelled', finalized_at = now() WHERE args ->> 'proposal_id' = '1'")
	require.NoError(t, d.store.FailOrphanedProposals(t.Context()))
	d.want(202, "POST", "/issues/1/proposals", proposal)
	require.Equal(t, `[1]`, d.get("/issues/1/proposals").at(`items.#(state=="failed")#.id`))
}

func TestAReportSpeaksForNobodyElse(t *testing.T) {
	d := openDesk(t, unlimited)
	d.as("maintainer", "triage").want(403, "POST", "/imports", object{"text": "# Title\n\n" + report, "public": true})
	imported := d.as("admin", "admin").want(202, "POST", "/imports", object{"text": "# Title\n\n" + report, "public": true})
	text := d.get("/issues/1/thread").at("posts.0.text")
	bot := d.as("bot", "propose")
	posted := bot.want(202, "POST", "/reports", object{"title": imported.at("title"), "body": text})
	require.Equal(t, `[2,"bot (token)","queued"]`, posted.at("[id,author,work]"))
	require.Equal(t, "2", bot.want(202, "POST", "/reports",
		"\ufeff"+`{"title": "Title", "body": `+d.get("/issues/1/thread").at("posts.0.text|@tostr")+"}").at("id"))

	bot.want(202, "POST", "/reports", object{"title": "Mine\x00", "body": report + "\nThis has been fixed in v3.6.0."})
	require.False(t, slices.Contains([]string{"maintainer", "bot"}, d.get("/issues/3/claims").at("items.0.role")))
	require.Equal(t, `["Mine","queued"]`, d.get("/issues/3").at("[title,work,outcome,fixed_in]"))
}

func TestACheckThatCannotSeeARepositoryIsTold(t *testing.T) {
	d := openDesk(t, unlimited)
	const path = "/providers/hashicorp/random/scenarios?numbers=1&repository="
	d.put("acme/open", 1, "A bug")
	absent := d.want(404, "GET", path+"acme/secret", nil)
	d.put("acme/secret", 1, "A secret bug")
	require.Equal(t, absent.body, d.want(404, "GET", path+"acme/secret", nil).body)
	require.Equal(t, absent.body, d.as("ci", "check").want(404, "GET", path+"acme/secret", nil).body)
	d.as("ci", "check", "private").get(path + "acme/secret")
	require.Equal(t, "[]", d.get(path+"ACME/open").at("items"), "a repository with nothing reproduced is no fault")
}

func TestWhyAJobFailedIsForMaintainers(t *testing.T) {
	d := openDesk(t, unlimited, func(p *web.Config) { p.Sessions.Open = false })
	d.put("acme/open", 1, "A bug")
	for _, work := range []string{"failed", "queued"} {
		d.sql("UPDATE bugs SET work = '" + work + "', progress = 'open /srv/desk/cache: no space'")
		for _, path := range []string{"/issues/1", "/issues", "/changes", "//", "//issues/1", "//issues/1/progress"} {
			require.NotContains(t, d.as("bot", "propose").get(path).body, "/srv/desk", path)
		}
		require.Contains(t, d.as("maintainer", "triage").get("/issues/1").at("progress"), "/srv/desk")
	}
}
