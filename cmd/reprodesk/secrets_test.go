package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestASecretsFileAsPeopleSaveIt(t *testing.T) {
	for _, content := range []string{"abc", "abc\n", " abc \r\n\r\n", "\ufeffabc\r\n", "\xff\xfea\x00b\x00c\x00\r\x00\n\x00"} {
		value, err := readSetting("REPRODESK_TEST_TOKEN", fileWith(t, content))
		require.NoError(t, err, "%q", content)
		require.Equal(t, "abc", value, "%q", content)
	}
	t.Setenv("DATABASE_URL", "")
	t.Setenv("REPRODESK_SET_TOKEN", "hunter2")
	for _, c := range []struct{ name, path, want string }{
		{"REPRODESK_TEST_TOKEN", "hunter2", "no such file"},
		{"REPRODESK_TEST_TOKEN", t.TempDir(), "is a directory"},
		{"REPRODESK_TEST_TOKEN", fileWith(t, "hunter2\nmore"), "one line"},
		{"REPRODESK_TEST_TOKEN", fileWith(t, strings.Repeat("x", maxSettingFile+1)), "one line"},
		{"REPRODESK_SET_TOKEN", fileWith(t, "abc"), "keep one"},
		{"DATABASE_URL", fileWith(t, "\n"), "empty"},
	} {
		_, err := readSetting(c.name, c.path)
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestWhatTheMaskHides(t *testing.T) {
	const secret = `hun"ter/2`
	for _, variable := range []string{
		"REPRODESK_GITHUB_TOKEN=" + secret, "REPRODESK_WEBHOOK_SECRET= " + secret + "\n", "PGPASSWORD=" + secret,
		"DATABASE_URL=postgres://desk:" + url.QueryEscape(secret) + "@db/desk", "DATABASE_URL=host=db password=" + secret,
	} {
		text := fmt.Sprintf("%s %q %s", secret, secret, url.QueryEscape(secret))
		require.Equal(t, `[hidden] "[hidden]" [hidden]`, newMask(secretsIn([]string{variable}))(text), variable)
	}
	mask := newMask(secretsIn([]string{
		"DATABASE_URL=postgres://reprodesk:reprodesk@db/x", "REPRODESK_CONDA_CHANNEL=https://me:hunter2@copy.test", "REPRODESK_ENGINE=terraform",
	}))
	require.Equal(t, "reprodesk: terraform from https://me[hidden]copy.test", mask("reprodesk: terraform from https://me:hunter2@copy.test"))
}

func TestSecretsFromFilesWorkAndReachNoLog(t *testing.T) {
	const webhookSecret = "the-webhook-secret"
	gh := githubtest.New(t)
	gh.Repository("maintainer/private").Private = true
	env := []string{
		"DATABASE_URL_FILE=" + fileWith(t, storetest.URL(t)+"&password=the-password\n"), "REPRODESK_GITHUB_URL=" + gh.URL,
		"REPRODESK_GITHUB_TOKEN_FILE=" + fileWith(t, githubtest.Token+"\n"), "REPRODESK_WEBHOOK_SECRET_FILE=" + fileWith(t, webhookSecret),
	}
	all, status := runWith(t, env, "sync", "maintainer/private")
	require.Zero(t, status, all)

	gh.Before = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"message": "a proxy repeats %s"}`, r.Header.Get("Authorization"))
		return true
	}
	for _, format := range []string{"text", "json"} {
		printed, _ := runWith(t, env, "sync", "maintainer/private", "--log-format", format)
		require.Contains(t, printed, "a proxy repeats Bearer [hidden]")
		all += printed
	}

	server := startProgram(t, env, "serve", "--addr", "127.0.0.1:0", "--no-workers", "--no-sign-in-link",
		"--metrics-addr", "127.0.0.1:0", "--log-format", "json", "--log-level", "debug")
	server.shows("/readyz", "ok")
	server.shows("/metrics", "nothing at this address")
	response, err := http.Post(server.address()+"/webhooks/github", "application/json", nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusUnauthorized, response.StatusCode, "with no secret it would be 503")
	response, err = http.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(server.printed()))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.Zero(t, server.stop(os.Interrupt))
	require.Contains(t, server.printed(), `"route":"/webhooks/github","status":401`)
	for line := range strings.Lines(server.printed()) {
		require.True(t, json.Valid([]byte(line)) || strings.HasPrefix(line, "Reprodesk is at") || strings.HasPrefix(line, "To sign in"), line)
	}
	require.NotRegexp(t, githubtest.Token+"|"+webhookSecret+"|the-password|token=", all+server.printed())
}
