package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestAPullRequestIsCheckedAgainstADesk(t *testing.T) {
	const repository = "hashicorp/terraform-provider-random"
	s, tc := storetest.Blank(t), runnertest.Toolchain(t)
	env := []string{"DATABASE_URL=" + s.Pool.Config().ConnString(), "REPRODESK_CACHE_DIR=" + tc.CacheDir()}
	want := func(status int, pattern, token string, args ...string) {
		t.Helper()
		printed, got := runWith(t, append([]string{"REPRODESK_API_TOKEN=" + token}, env...), args...)
		require.Regexp(t, pattern, printed)
		require.Equal(t, status, got, printed)
	}

	// The backup's first issue is a bug of 3.5.0 that 3.5.1 has not. Here it becomes #7 of the provider's repository.
	backups, _ := filepath.Glob(filepath.Join(fixtures, "*", "desk.zip"))
	want(0, "", "", "restore", backups[0])
	_, err := s.Pool.Exec(t.Context(), `WITH r AS (UPDATE repositories SET name = $1 WHERE name = $2 RETURNING id)
		UPDATE issues SET repository_id = r.id, number = 7, restricted = false FROM r WHERE issues.id = 1`, repository, fixtureRepository)
	require.NoError(t, err)
	server := startProgram(t, env, "serve", "--addr", "127.0.0.1:0", "--no-workers")

	out, err := programCommand(t, env, "token", "create", "provider-ci", "--scope", "check").Output()
	require.NoError(t, err)
	token := string(out)
	require.Regexp(t, `^rdk_\w+\n$`, token, "a script can take the output as it is")
	want(1, `no scope "root"`, "", "token", "create", "other", "--scope", "root")

	// A release stands for the build of a commit.
	check := func(release, commit, body string) []string {
		build, err := tc.Provider(t.Context(), record.Tofu, "hashicorp/random", release)
		require.NoError(t, err)
		t.Cleanup(build.Release)
		event := filepath.Join(t.TempDir(), "event.json")
		require.NoError(t, os.WriteFile(event, fmt.Appendf(nil,
			`{"repository": {"full_name": %q}, "pull_request": {"number": 12, "title": "A change", "body": %q, "head": {"sha": %q}}}`,
			repository, body, commit), 0o600))
		return []string{"check", "--server", server.address(), "--pull-request", event, "--provider-binary", build.Path, "--against", "3.5.0"}
	}
	shows := func(commit, result string) {
		t.Helper()
		_, entry, found := strings.Cut(server.shows("/"+repository+"/issues/7", "</html>"), `title="`+commit+`"`)
		require.True(t, found, "the page lacks the commit")
		entry, _, _ = strings.Cut(entry, "</div>")
		for _, text := range []string{"in pull request #12", "against 3.5.0", "provider-ci (token)", result} {
			require.Contains(t, entry, text)
		}
	}
	bad, good, fork := strings.Repeat("a1", 20), strings.Repeat("b2", 20), strings.Repeat("c3", 20)
	want(1, `FAIL +not fixed +`+repository+"#7", token, check("3.5.0", bad, "Fixes #7")...)
	want(0, `ok +fixed +`+repository+"#7", token, check("3.5.1", good, "Fixes #7")...)
	shows(bad, "Does not fix it")
	shows(good, "Fixes it")

	want(0, `(?s)ok +fixed .*not sent to the desk|not sent to the desk.*ok +fixed `, "", check("3.5.1", fork, "Tidies random_password.")...)
	want(0, "nothing to check", token, check("3.5.1", fork, "Fixes #99")...)
	page := server.shows("/issues/1", "</html>")
	require.NotContains(t, page, fork)
	require.Contains(t, page, "Fixed in 3.5.1", "a check changes no fix status")

	// A check that cannot see the bugs must not pass for want of any.
	_, err = s.Pool.Exec(t.Context(), "UPDATE repositories SET private = true")
	require.NoError(t, err)
	for _, token := range []string{"", token} {
		want(1, "has no repository "+repository+", or it is private and needs a token with the scope private",
			token, check("3.5.0", bad, "Fixes #7")...)
	}

	want(0, `1 +provider-ci +check +[\d-]{10} +[\d-]{10}`, "", "token", "list")
	want(0, "Token 1 is revoked", "", "token", "revoke", "1")
	want(1, "no token has the id", "", "token", "revoke", "2")
	want(1, "The token is revoked", token, check("3.5.1", good, "Fixes #7")...)
}
