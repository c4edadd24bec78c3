package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/checkout/checkouttest"
	"github.com/reprodesk/reprodesk/internal/commits/commitstest"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// widgetProject is a provider on the fake GitHub, whose release 1.0.0 has the bug.
type widgetProject struct {
	*githubtest.Repository
	t    *testing.T
	fake *githubtest.Server
	// git is what GitHub serves. releases is the operator's own clone, from which only releases are compiled.
	git      checkouttest.Repository
	releases string
}

func newWidgetProject(t *testing.T) widgetProject {
	p := widgetProject{t: t, fake: githubtest.New(t), git: checkouttest.New(t), releases: filepath.Join(t.TempDir(), "releases.git")}
	p.Repository = p.fake.Repository("acme/terraform-provider-widget")
	p.git.Git("checkout", "--quiet", "-b", "main")
	p.git.Release("v1.0.0", commitstest.Files(t, true))
	p.git.Git("clone", "--quiet", "--bare", ".", p.releases)
	p.ServeGit(p.git.Dir)
	return p
}

// env has the program compile from a checkout. The shared cache's cap is not a test's to apply.
func (p widgetProject) env(checkout string) []string {
	return []string{
		"REPRODESK_SOURCES=conda,source", "REPRODESK_CHECKOUTS=" + commitstest.Provider + "=" + checkout, "REPRODESK_SOURCE_URL=" + p.t.TempDir(),
		"REPRODESK_COMPILE_CACHE_SIZE=1PiB", "REPRODESK_GITHUB_TOKEN=", "REPRODESK_GITHUB_URL=" + p.fake.URL,
	}
}

// commit gives a pull request a new head, which has the bug if a Go expression is true.
func (p widgetProject) commit(pull *github.Issue, forgetful string, fromFork bool) *github.Pull {
	p.git.Git("checkout", "--quiet", "--detach", "main")
	require.NoError(p.t, os.WriteFile(filepath.Join(p.git.Dir, "resource_thing.go"), []byte(commitstest.Resource(forgetful)), 0o600))
	p.git.Git("commit", "--quiet", "--all", "--message", fmt.Sprintf("%s (#%d)", pull.Title, pull.Number))
	p.git.Git("update-ref", fmt.Sprintf("refs/pull/%d/head", pull.Number), "HEAD")
	return p.Push(pull, p.git.Git("rev-parse", "HEAD"), fromFork)
}

func (p widgetProject) release(tag string, files map[string]string) github.Event {
	p.git.Git("checkout", "--quiet", "main")
	p.git.Release(tag, files)
	p.git.Git("push", "--quiet", "--tags", p.releases)
	p.fake.Settle()
	return github.Event{Action: "published", Release: p.Release(tag, "")}
}

func TestFromAnIssueToItsReleasedFixInABrowser(t *testing.T) {
	t.Parallel()
	b, p, data := tab{Page: openBrowser(t)}, newWidgetProject(t), storetest.DataDir(t)
	key := filepath.Join(t.TempDir(), "app.pem")
	require.NoError(t, os.WriteFile(key, p.fake.AppConfig(t).AppKey, 0o600))
	b.program = startProgram(t, append(p.env(p.releases), "REPRODESK_WEBHOOK_SECRET=secret"),
		"serve", "--addr", "127.0.0.1:0", "--data-dir", data, "--github-app-id", "7", "--github-app-key", key)
	deliver := func(kind string, e github.Event) {
		response, err := http.DefaultClient.Do(githubtest.Delivery(t, b.address()+"/webhooks/github", "secret", kind, p.Payload(t, e)))
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusAccepted, response.StatusCode)
	}
	nextCheck := func(after int) githubtest.Check {
		b.until("a check run", func() bool { return len(p.Checks()) > after })
		return p.Checks()[after]
	}
	// shown waits for a text on a page that does not renew itself, and then looks at it.
	shown := func(path, selector, text string) {
		b.shows(path, regexp.QuoteMeta(text))
		b.visit(path)
		b.sees(selector, text)
	}

	deliver("issues", github.Event{Action: "opened", Issue: p.Open("reporter", "widget_thing has a perpetual diff", commitstest.Report)})
	link, _ := runProgram(t, "sign-in", "--data-dir", data)
	b.visit(regexp.MustCompile(`/sign-in\?\S+`).FindString(link))
	b.click("button", "Sign in as an admin")
	b.sees("body", "Sign out")
	shown("/issues/1", "#standing", "1.0.0, the newest version that could be tested, is affected")
	b.visit("/repositories/1/write-back")
	b.click("button", "Show the preview")
	b.sees("main", "Turn on")
	b.click("button", "Turn on")
	b.sees("main", "For issues opened since")

	p.fake.Settle()
	pull := p.Pull("maintainer", "Remember the name", "Fixes #1")
	deliver("pull_request", github.Event{Action: "opened", Pull: p.commit(pull, "true // not yet", true)})
	shown("/investigations/1", "#investigation", "This commit comes from a fork")
	require.Equal(t, "neutral", nextCheck(0).Conclusion)
	b.click("button", "Compile and check")
	check := nextCheck(1)
	require.Equal(t, []string{"failure", "Does not fix #1."}, []string{check.Conclusion, check.Output.Title})
	shown("/issues/1", "#commits", "Does not fix it")

	fix := p.commit(pull, "false", false)
	deliver("pull_request", github.Event{Action: "synchronize", Pull: fix})
	check = nextCheck(2)
	require.Equal(t, []string{fix.Head.Commit, "success", "Fixes #1."}, []string{check.Commit, check.Conclusion, check.Output.Title})
	b.visit("/issues/1")
	b.sees("#commits", "Outdated")
	b.click("#commits a", "Fixes it")
	b.sees("#investigation", "is affected, and this build is not")

	b.shows("/api/v1/issues/1/investigations", `(?s)"state": ?"done".*"change": ?"fixed".*"state": ?"outdated"`)

	p.git.Git("branch", "--force", "main", fix.Head.Commit)
	p.fake.Settle()
	p.Merge(pull)
	deliver("pull_request", github.Event{Action: "closed", Pull: p.AsPull(pull)})
	shown("/issues/1", "#standing", "Fixed on main, as measured at commit "+fix.Head.Commit[:10])

	deliver("release", p.release("v1.1.0", nil))
	shown("/issues/1", "#standing", "Fixed in 1.1.0")
	b.click("summary", "^\\s*Run\\s*$")
	b.click("button", "Find the commit that fixed it")
	b.sees("#investigation", "Fixed by commit "+fix.Head.Commit[:10])
	shown("/issues/1", "#timeline", "Pull request #2, measured")
	require.Equal(t, p.fake.URL+"/"+p.Name+"/pull/2", *b.MustElementR("#commits a.link", "Pull request #2").MustAttribute("href"))

	// The next release loses the fix. Its check finds that with no report, and tells GitHub nothing of it.
	deliver("release", p.release("v1.2.0", map[string]string{"resource_thing.go": commitstest.Resource("true")}))
	shown("/providers/acme/widget/resources/widget_thing", "#list", "New in 1.2.0: 1 bug")
	b.click("#list a", "New in 1.2.0")
	b.sees("#investigation", "Open its bug")
	b.click("a", "Open its bug")
	b.sees("#standing", "A regression: 1.1.0 is not affected")
	b.sees("#output", "widget_thing")
	p.fake.Settle()
	require.Len(t, p.Issues, 2)
	b.audit(http.StatusOK, "/issues/1", "/investigations/2", "/investigations/4", "/investigations/8")
}

func TestAProviderThatOnlyAFileDescribes(t *testing.T) {
	report := filepath.Join(t.TempDir(), "issue.md")
	require.NoError(t, os.WriteFile(report, []byte("# consul_key_prefix has a diff on every plan\n\nProvider version 2.23.0\n\n```hcl\n"+
		"provider \"consul\" {\n  address = \"consul.example.com:8500\"\n}\n\n"+
		"resource \"consul_key_prefix\" \"a\" {\n  path_prefix = \"app/\"\n  subkeys     = { size = \"2\" }\n}\n```\n"), 0o600))
	p := startProgram(t, []string{"REPRODESK_PROFILES=../../docs/consul.hcl"}, "reproduce", report, "--versions", "2.23.0", "--json")
	<-p.ended
	require.Contains(t, p.printed(), `"outcome": "not_reproduced"`)
	require.Contains(t, p.printed(), "against a real Consul 1.7.3")
}
