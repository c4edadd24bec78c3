package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/pages"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

const report = "# Long passwords fail to create\n\nprovider: 3.5.0\n\n```hcl\nresource \"random_pet\" \"noise\" {}\n\n" +
	"resource \"random_password\" \"long\" {\n  length  = 96\n  special = false\n}\n```\n\n" +
	"```\nError: Hash Generation Error\n\n  with random_password.long,\n\n" +
	"While attempting to generate a hash from the password an error occurred.\n\n" +
	"Verify that the state contains a populated 'result' field, using 'terraform\nstate show', and retry the operation\n\n" +
	"Original Error: bcrypt: password length exceeds 72 bytes\n```\n"

// put stores a report as issue 1 of a repository, so that its page is /issues/1.
func put(t *testing.T, s *store.Store, text string, comments ...thread.Post) {
	t.Helper()
	th, err := thread.Parse([]byte(text))
	require.NoError(t, err)
	th.Repository, th.Number, th.Posts = "hashicorp/terraform-provider-random", 1, append(th.Posts, comments...)
	_, err = ingest.Import(t.Context(), s, th, ingest.Options{Public: true})
	require.NoError(t, err)
}

// paths returns an address for every route of a method, those added later included.
func paths(method string) []string {
	e := echo.New()
	pages.Routes(ui.Router{Site: new(ui.Site), Group: e.Group("")})
	named := strings.NewReplacer(":owner", "hashicorp", ":repo", "terraform-provider-random",
		":namespace", "hashicorp", ":name", "random", ":version", "3.5.0")
	var all []string
	for _, route := range e.Routes() {
		if route.Method == method {
			all = append(all, regexp.MustCompile(`:\w+`).ReplaceAllString(named.Replace(route.Path), "1"))
		}
	}
	return all
}

func TestEveryWriteNeedsSignInAndOurOwnForm(t *testing.T) {
	s := storetest.New(t)
	put(t, s, report)
	stranger, admin := visit(t, s), visit(t, s).signIn("maintainer")
	strangers := stranger.get(auth.SignInPath+"?token=x").form(t, auth.SignInPath)
	admins := admin.get("/").form(t, "/sign-out")
	require.Greater(t, len(paths(http.MethodPost)), 8)
	for _, path := range paths(http.MethodPost) {
		if path != auth.SignInPath {
			require.Equal(t, http.StatusUnauthorized, stranger.post(path, strangers).StatusCode, path)
		}
		require.Equal(t, http.StatusForbidden, admin.post(path, nil).StatusCode, path)
		require.Equal(t, http.StatusForbidden, admin.post(path, strangers).StatusCode, path)
		require.Equal(t, http.StatusForbidden, admin.post(path, admins, "Sec-Fetch-Site", "same-site").StatusCode, path)
	}
	require.Equal(t, http.StatusOK, admin.post("/issues/1/run", admins, "Sec-Fetch-Site", "same-origin").StatusCode)
}

func TestASignInLinkWorksOnce(t *testing.T) {
	s := storetest.New(t)
	link, err := auth.NewLink(t.Context(), access.In(s))
	require.NoError(t, err)
	first, second := visit(t, s), visit(t, s)
	opened := second.get(link) // opening it spends nothing
	home := first.submit(first.get(link), auth.SignInPath, "name", "<b>maintainer</b>")
	require.Contains(t, home.text(), "<b>maintainer</b>")
	require.Contains(t, second.submit(opened, auth.SignInPath).text(), "This link has been used")
	require.Equal(t, http.StatusUnauthorized, second.get("/import").StatusCode)

	base, _ := url.Parse(first.base)
	cookies := first.client.Jar.Cookies(base)
	first.submit(home, "/sign-out")
	first.client.Jar.SetCookies(base, cookies)
	require.Equal(t, http.StatusUnauthorized, first.get("/import").StatusCode, "the session outlived its sign-out")

	link, err = auth.NewLink(t.Context(), access.In(s))
	require.NoError(t, err)
	_, err = s.Pool.Exec(t.Context(), "UPDATE sign_in_links SET expires_at = now()")
	require.NoError(t, err)
	require.Equal(t, http.StatusForbidden, second.submit(second.get(link), auth.SignInPath).StatusCode)
}

func TestHostAndHeaders(t *testing.T) {
	v := visit(t, storetest.New(t))
	for host, want := range map[string]int{
		"localhost:1": 200, "[::1]:8080": 200, "Desk.Test": 200, "other.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test": 403,
	} {
		require.Equal(t, want, v.do(http.MethodGet, "/", nil, "Host", host).StatusCode, host)
	}
	page := v.get("/")
	require.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'self'")
	require.Contains(t, page.text(), "No issues yet")
	styles := v.get(regexp.MustCompile(`/static/desk.css[^"]+`).FindString(page.body))
	require.Contains(t, styles.Header.Get("Cache-Control"), "immutable")
	require.Contains(t, styles.body, ".strip")
	require.Equal(t, http.StatusOK, v.do(http.MethodHead, "/healthz", nil).StatusCode)
}

func TestAPrivateIssueShowsOnNoRoute(t *testing.T) {
	s := storetest.New(t)
	put(t, s, report)
	_, err := s.Pool.Exec(t.Context(), "UPDATE repositories SET private = true")
	require.NoError(t, err)
	stranger, admin := visit(t, s), visit(t, s).signIn("maintainer")
	for _, path := range append(paths(http.MethodGet), "/?q=passwords") {
		page := stranger.get(path)
		require.Less(t, page.StatusCode, 500, path)
		if path != "/api/docs" { // its examples name that resource
			require.NotRegexp(t, "Long passwords|random_password", page.body, path)
		}
		if strings.Contains(path, "/issues/") {
			require.Contains(t, []int{401, 404}, page.StatusCode, path)
		}
		require.Less(t, admin.get(path).StatusCode, 500, path)
	}
	require.Contains(t, admin.get("/hashicorp/terraform-provider-random/issues/1").text(), "Long passwords")
}

func TestMarkupInAReportShowsAsText(t *testing.T) {
	s := storetest.New(t)
	const tag = `<img src=x onerror=alert(1)>`
	text := strings.NewReplacer("Long passwords", tag, "special = false", `override_special = "`+tag+`"`).Replace(report)
	put(t, s, text, thread.Post{Author: tag, Text: tag + " is fixed in v3.5.1."})
	admin := visit(t, s).signIn("maintainer")
	admin.submit(admin.get("/issues/1"), "/triage", "do", "rule", "ruling", "upstream", "note", tag)
	for _, path := range []string{
		"/", "/?q=" + url.QueryEscape(tag), "/issues/1", "/issues/1/edit", "/issues/1/fixed?version=" + url.QueryEscape(tag),
	} {
		page := admin.get(path)
		require.Contains(t, page.text(), tag, path)
		require.NotContains(t, page.body, tag, path)
	}
	require.Contains(t, admin.get("/issues/1/thread").Header.Get("Content-Type"), "text/plain")
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := storetest.New(t)
	put(t, s, report)
	admin := visit(t, s).signIn("maintainer")
	form := admin.get("/import")
	for want, page := range map[string]response{
		"nothing at this address":    admin.get("/issues/99999999999999999999"),
		"no qualifier":               admin.get("/?q=colour:red"),
		"is not a version":           admin.get("/issues/1/fixed?version=latest"),
		"Paste a report":             admin.submit(form, "/import"),
		"is not a provider":          admin.submit(form, "/import", "text", report, "provider", "a b"),
		"The file is empty":          admin.upload(form, "/import", "file", nil),
		"limit of 16 MiB":            admin.upload(form, "/import", "file", make([]byte, thread.MaxBytes+1)),
		"no scenario to run on 3.5.": admin.post("/issues/1/run", url.Values{"csrf": form.form(t, "/import")["csrf"], "version": {"3.5"}}),
	} {
		require.Contains(t, page.text(), want)
		require.True(t, page.StatusCode >= 400 && page.StatusCode < 500, want)
	}
	asJSON := admin.get("/issues/1/fixed?version=latest&format=json")
	require.Equal(t, "application/problem+json", asJSON.Header.Get("Content-Type"))
	require.Regexp(t, `"detail":".*is not a version`, asJSON.body)
	require.Equal(t, "/issues/2", admin.submit(form, "/import", "text", report).Request.URL.Path)
}
