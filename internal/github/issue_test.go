package github_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const gist = "0123456789abcdef0123456789abcdef"

func TestThreadFromAnAddress(t *testing.T) {
	server := githubtest.New(t)
	old, repo := server.Repository("hashicorp/terraform"), server.Repository(name)
	server.Gists[gist] = map[string]string{"main.tf": "resource \"random_id\" \"a\" {}\r\n"}
	issue := old.Open("reporter", "It fails", "See\x00 "+server.URL+"/gist/reporter/"+gist+".")
	for n := range 120 {
		old.Comment(issue, "maintainer", fmt.Sprint("comment ", n))
	}
	old.Transfer(issue, repo)
	deleted, pull := repo.Open("reporter", "spam", ""), repo.Pull("maintainer", "Fix it", "")
	repo.Delete(deleted)
	c := client(t, github.Config{URL: server.URL})
	skipped := func(err error) { t.Error(err) }

	got, err := c.Thread(t.Context(), string(issue.URL)+"#issuecomment-1", skipped)
	require.NoError(t, err)
	assert.Equal(t, name, got.Repository)
	require.Len(t, got.Posts, 121)
	assert.Equal(t, "MEMBER", got.Posts[120].Association)
	assert.Contains(t, got.Posts[0].Text, "```hcl\nresource \"random_id\" \"a\" {}\n```")
	assert.NotContains(t, got.Posts[0].Text, "\x00")

	for address, want := range map[string]string{
		string(deleted.URL): "was deleted", string(pull.URL): "is a pull request", server.URL + "/" + name: "not an issue's address",
		server.URL + "/" + name + "/issues/99": "does not have it", githubtest.New(t).URL + "/" + name + "/issues/1": "--github-url",
	} {
		_, err := c.Thread(t.Context(), address, skipped)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyGitHubsOwnFilesAreLinks(t *testing.T) {
	own := []string{
		"https://gist.github.com/reporter/" + gist, "https://gist.githubusercontent.com/reporter/" + gist + "/raw/main.tf",
		"https://github.com/user-attachments/files/1/main.tf.txt", "https://github.com/" + name + "/files/2/repro.zip",
	}
	text := "[config](" + strings.Join(own, ") and (") + `)
		https://gist.github.com.example.com/a/` + gist + ` https://github.com@example.com/user-attachments/files/1/a.txt
		http://github.com/user-attachments/files/1/a.txt https://github.com/user-attachments/files/1/a.exe https://example.com/main.tf`
	th := thread.Thread{Posts: []thread.Post{{Text: text}, {Text: own[0]}}}
	assert.Equal(t, own, client(t, github.Config{}).Links(th))
	assert.Empty(t, client(t, github.Config{URL: "https://git.example.com"}).Links(th))
}

func TestAttachments(t *testing.T) {
	server, other := githubtest.New(t), githubtest.New(t)
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	for _, file := range [][2]string{
		{"r/main.tf", "a = 1"}, {"r/terraform.tfstate", "state"}, {"r/.terraform/m.tf", "module"}, {"r/big.tf", strings.Repeat("a", 8<<20)},
	} {
		w, err := zipper.Create(file[0])
		require.NoError(t, err)
		fmt.Fprint(w, file[1])
	}
	require.NoError(t, zipper.Close())
	log := strings.Repeat("a line of a debug log\n", 30_000)
	files := map[string]string{
		"repro.zip": archive.String(), "broken.zip": "PK", "fence.txt": "```\nx\n```",
		"crash.log": log + "panic: boom", "debug.log": log + "Error: the last line",
		"large.log": strings.Repeat(log, 30) + "panic: boom", "huge.log": strings.Repeat(log, 52),
	}
	server.Pages.HandleFunc("/user-attachments/files/1/{name}", func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		if r.PathValue("name") == "away.txt" {
			http.Redirect(w, r, other.URL+"/api/v3/x", http.StatusFound)
			return
		}
		fmt.Fprint(w, files[r.PathValue("name")])
	})
	fetch := func(file string) (string, error) {
		return server.Client(t).Linked(t.Context(), server.URL+"/user-attachments/files/1/"+file)
	}
	for file, want := range map[string]string{
		"repro.zip": "### Linked file r/main.tf\n\n```hcl\na = 1\n```",
		"crash.log": "### Linked file crash.log\n\n```\npanic: boom\n```",
		"large.log": "### Linked file large.log\n\n```\npanic: boom\n```",
		"fence.txt": "### Linked file fence.txt\n\n````\n```\nx\n```\n````",
	} {
		got, err := fetch(file)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for file, want := range map[string]string{"broken.zip": "not a valid zip", "huge.log": "32 MiB", "away.txt": "leads away"} {
		_, err := fetch(file)
		require.ErrorIs(t, err, github.ErrUnusable)
		assert.ErrorContains(t, err, want)
	}
	end, err := fetch("debug.log")
	require.NoError(t, err)
	assert.Contains(t, end, "a line of a debug log\nError: the last line")
	all, _ := other.Requests()
	assert.Zero(t, all)
}

func TestCloses(t *testing.T) {
	const text = "Fixes #3, closes: #1 and resolved https://github.com/o/r/issues/2. FIX O/R#4, fixes #3\n" +
		"Relates to #5. Does not fix #6. Fixes o/other#7 <!-- Closes #8 --> `fixes #9` Fixes #0000 prefixes #10"
	assert.Equal(t, []int32{1, 2, 3, 4}, github.Closes(text, "o/r"))
}

func FuzzParseEvent(f *testing.F) {
	f.Add("issues", `{"repository":{"id":1,"full_name":"o/r","updated_at":1700000000},"issue":{"id":1,"number":1,"body":"fixes #1\u0000"}}`)
	f.Fuzz(func(t *testing.T, kind, payload string) {
		if e, err := github.ParseEvent(kind, []byte(payload)); err == nil && e.Issue != nil {
			assert.NotContains(t, e.Issue.Body, "\x00")
			assert.NotContains(t, github.Closes(string(e.Issue.Body), e.Repository.Name), int32(0))
		}
	})
}

func TestAnAppReadsLargeGistsPastTheAnonymousLimit(t *testing.T) {
	server := githubtest.New(t)
	server.Gists[gist] = map[string]string{"debug.log": strings.Repeat("a line of a debug log\n", 60_000) + "panic: boom"}
	cfg := server.AppConfig(t)
	cfg.Patience = 0
	app := client(t, cfg)
	for range 61 {
		text, err := app.Linked(t.Context(), server.URL+"/gist/reporter/"+gist)
		require.NoError(t, err)
		require.Contains(t, text, "panic: boom")
		server.Gists[gist]["debug.log"] = "panic: boom"
	}
}

func TestInPrivateModeATokenReadsGists(t *testing.T) {
	server := githubtest.New(t)
	server.PrivateMode, server.Gists[gist] = true, map[string]string{"main.tf": "a = 1"}
	text, err := server.Client(t).Linked(t.Context(), server.URL+"/gist/reporter/"+gist)
	require.NoError(t, err)
	assert.Contains(t, text, "a = 1")
}
