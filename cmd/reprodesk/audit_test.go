package main

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/pages"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

var fakeGitHubEnv = []string{"REPRODESK_WEBHOOK_SECRET=secret", "REPRODESK_GITHUB_TOKEN=", "REPRODESK_GITHUB_URL="}

// notPages are the GET routes that answer with a redirect, a file or a part of a page.
var notPages = []string{
	auth.GitHubPath, auth.CallbackPath, "/:owner/:repo/issues/:number", "/:owner/:repo/issues/:number/fixed",
	"/issues/:id/progress", "/issues/:id/thread", "/issues/:id/file", "/issues/:id/runs/:run",
	"/issues/:id/export/scenario.zip", "/issues/:id/export/test.go", "/menu",
}

// auditEveryPage fails for a GET route that it has not audited, so that a new page cannot be forgotten.
func auditEveryPage(b tab, fake *githubtest.Server, data string) {
	b.t.Helper()
	b.visit("/providers/hashicorp/random/resources/random_uuid")
	b.click("button", "Probe it")
	b.sees("#investigation", "Findings in random_uuid")
	repository := fillThePages(b, fake)
	paths := []string{
		"/", "/today", "/issues/1?beside=3.5.1", "/issues/2", "/issues/1/edit", "/issues/1/cloud", "/issues/1/facts", "/issues/1/revisions",
		"/issues/1/fixed?version=3.5.1", "/import", "/activity", "/workers", "/insights", "/tokens", "/api/docs",
		"/providers/hashicorp/random", "/providers/hashicorp/random/releases/3.5.1", "/providers/hashicorp/random/upgrade?from=3.5.0&to=3.5.1",
		"/repositories", repository, repository + "/write-back", "/deliveries",
		"/providers/hashicorp/random/investigations", "/providers/hashicorp/random/resources/random_uuid", "/investigations/1",
	}
	b.audit(http.StatusOK, append(paths, pulumiOnAPhone(b))...)
	b.audit(http.StatusBadRequest, "/?q=colour:red")
	b.audit(http.StatusNotFound, "/nowhere")

	// The demo has no sign-in.
	b.program = startProgram(b.t, fakeGitHubEnv, "serve", "--addr", "127.0.0.1:0",
		"--data-dir", data, "--no-workers", "--github-url", fake.URL)
	link, _ := runProgram(b.t, "sign-in", "--data-dir", data)
	b.audit(http.StatusOK, auth.SignInPath, regexp.MustCompile(`/sign-in\?\S+`).FindString(link))

	e, covered := echo.New(), slices.Clone(notPages)
	pages.Routes(ui.Router{Site: new(ui.Site), Group: e.Group("")})
	for _, address := range append(paths, auth.SignInPath) {
		path, _, _ := strings.Cut(address, "?")
		c := e.NewContext(nil, nil)
		e.Router().Find(http.MethodGet, path, c)
		covered = append(covered, c.Path())
	}
	for _, route := range e.Routes() {
		if route.Method == http.MethodGet {
			assert.Contains(b.t, covered, route.Path, "audit this page, or list it in notPages")
		}
	}
}

// fillThePages adds a repository, a delivery, a preview of the write-back and a token, and returns the repository's path.
func fillThePages(b tab, fake *githubtest.Server) string {
	b.t.Helper()
	repo := fake.Repository("hashicorp/terraform-provider-random")
	issue := repo.Open("reporter", "random_password fails at night", "It gives an error, and I have no config to show.")
	payload := repo.Payload(b.t, github.Event{Action: "opened", Issue: issue})
	b.visit("/repositories")
	b.MustElement("main [name=name]").MustInput(repo.Name)
	b.click("button", "Add and fetch")
	b.sees("h1", repo.Name)
	path := b.MustEval(`() => location.pathname`).Str()

	response, err := http.DefaultClient.Do(githubtest.Delivery(b.t, b.address()+"/webhooks/github", "secret", "issues", payload))
	require.NoError(b.t, err)
	require.NoError(b.t, response.Body.Close())
	require.Equal(b.t, http.StatusAccepted, response.StatusCode)
	b.shows("/?q=outcome:needs_info", "fails at night")

	b.visit(path + "/write-back")
	b.click("button", "Show the preview")
	b.sees("main", "Turn on")

	b.visit("/tokens")
	b.MustElement("main [name=name]").MustInput("pipeline")
	b.MustElement("main [name=name]").MustEval(`() => this.form.requestSubmit()`)
	b.sees("main", "Revoke")
	return path
}

// brokenWords lists the words of the main part that run over two lines. A capital starts a new one.
const brokenWords = `() => {
	const broken = [], texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
	for (let text; text = texts.nextNode();) {
		if (text.parentElement.closest(".prose")) continue;
		for (const word of text.data.matchAll(/[A-Za-z][a-z]+/g)) {
			const range = new Range();
			range.setStart(text, word.index);
			range.setEnd(text, word.index + word[0].length);
			if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
		}
	}
	return broken.join(" ");
}`

// pulumiOnAPhone adds a report with long names, and returns its path.
func pulumiOnAPhone(b tab) string {
	b.t.Helper()
	b.visit("/import")
	b.MustElement("textarea").MustInput("azure.network.NetworkInterfaceBackendAddressPoolAssociation is replaced\n\n" +
		"With @pulumi/azure v6.0.0, `pulumi up` replaces my azure.network.NetworkInterfaceBackendAddressPoolAssociation.")
	b.click("button", "Reproduce it")
	b.sees(".meta", "Needs info")
	b.MustSetViewport(390, 800, 1, false)
	b.sees("#pulumi", "BackendAddressPool")
	assert.Empty(b.t, b.MustEval(brokenWords).Str())
	return b.MustEval(`() => location.pathname`).Str()
}
