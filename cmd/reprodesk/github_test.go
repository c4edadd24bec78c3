package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// gistReport opens an issue whose config is in a Gist.
func gistReport(fake *githubtest.Server, repo *githubtest.Repository) *github.Issue {
	const gist = "0123456789abcdef0123"
	fake.Gists[gist] = map[string]string{"main.tf": "resource \"random_password\" \"long\" {\n  length = 96\n" +
		"  keepers = { scope = \"/subscriptions/3f2a9c1e-77b4-4d05-9e6a-5c8d21b0f4aa\" }\n}\n"}
	return repo.Open("reporter", "Long passwords fail to create", "Provider version 3.5.0. My config: "+fake.URL+"/gist/reporter/"+gist+"\n\n"+
		"```\nError: Hash Generation Error\n\n  with random_password.long,\n\n"+
		"While attempting to generate a hash from the password an error occurred.\n\n"+
		"Verify that the state contains a populated 'result' field, using 'terraform\nstate show', and retry the operation\n\n"+
		"Original Error: bcrypt: password length exceeds 72 bytes\n```\n")
}

func TestADeliveredIssueIsReproducedWithNoOtherAction(t *testing.T) {
	fake := githubtest.New(t)
	repo := fake.Repository("hashicorp/terraform-provider-random")
	server := startProgram(t, []string{"REPRODESK_WEBHOOK_SECRET=secret", "REPRODESK_GITHUB_TOKEN="},
		"serve", "--addr", "127.0.0.1:0", "--data-dir", storetest.DataDir(t), "--github-url", fake.URL)
	payload := repo.Payload(t, github.Event{Action: "opened", Issue: gistReport(fake, repo)})
	response, err := http.DefaultClient.Do(githubtest.Delivery(t, server.address()+"/webhooks/github", "secret", "issues", payload))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusAccepted, response.StatusCode)

	server.shows("/?q=outcome:reproduced", "Long passwords fail to create")
	assert.Contains(t, server.shows("/"+repo.Name+"/issues/1", "Reproduced"), "3.5.1")
}

func TestSyncAndIssueURLs(t *testing.T) {
	t.Setenv("REPRODESK_GITHUB_TOKEN", "")
	fake, data := githubtest.New(t), storetest.DataDir(t)
	fake.Advance(-time.Hour)
	repo := fake.Repository("hashicorp/terraform-provider-random")
	issue := gistReport(fake, repo)
	repo.Comment(issue, "maintainer", "Fixed in v3.5.1.")
	run := func(args ...string) (string, int) { return runProgram(t, append(args, "--github-url", fake.URL)...) }

	saved := filepath.Join(t.TempDir(), "saved.md")
	require.NoError(t, os.WriteFile(saved, []byte("# "+issue.Title+"\n"+issue.Body), 0o600))
	printed, _ := run("inspect", saved, "--json")
	assert.NotContains(t, printed, "length = 96")
	requests, _ := fake.Requests()
	assert.Zero(t, requests, "a saved file causes no fetch")

	printed, status := run("inspect", string(issue.URL), "--json")
	require.Zero(t, status, printed)
	assert.Contains(t, printed, "length = 96")
	assert.Contains(t, printed, `"role": "maintainer"`)

	out := filepath.Join(t.TempDir(), "out")
	printed, status = run("reproduce", string(issue.URL), "--json", "--versions", "3.5.0", "--out", out)
	require.Zero(t, status, printed)
	assert.Contains(t, printed, `"outcome": "reproduced"`)
	assert.Contains(t, printed, `"claimed_fixed_in": "3.5.1"`)
	require.NoError(t, filepath.WalkDir(out, func(path string, _ os.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		assert.NotContains(t, string(content), "3f2a9c1e", path)
		return err
	}))

	printed, status = run("sync", "hashicorp/nothing", repo.Name, "--data-dir", data)
	assert.Equal(t, 1, status)
	for _, want := range []string{
		"looking up hashicorp/nothing anonymously", repo.Name + " is up to date. Issues: 1, open: 1.", "Open bugs not yet run: 1.",
	} {
		assert.Contains(t, printed, want)
	}
	printed, _ = run("import", string(issue.URL), "--data-dir", data)
	assert.Contains(t, printed, "GitHub keeps this issue up to date")
}
