package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func diagnoses(t *testing.T, env []string, status int, lines ...string) {
	t.Helper()
	printed, got := runWith(t, env, "doctor")
	assert.Equal(t, status, got, printed)
	for _, line := range lines {
		assert.Regexp(t, "(?m)^"+line, printed)
	}
}

// bareHost has no program, no build and no source.
func bareHost(t *testing.T, more ...string) []string {
	return append([]string{"PATH=" + t.TempDir(), "REPRODESK_CACHE_DIR=" + t.TempDir(), "REPRODESK_GITHUB_TOKEN="}, more...)
}

func TestDoctorOnAHealthyHost(t *testing.T) {
	// A mirror spares this test the seconds that conda-forge's list takes.
	runnertest.Runner(t)
	engine, err := runnertest.Toolchain(t).Engine(t.Context(), record.Tofu)
	require.NoError(t, err)
	defer engine.Release()
	mirror := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(mirror, "tofu", engine.Version), 0o755))
	require.NoError(t, os.Symlink(engine.Path, filepath.Join(mirror, "tofu", engine.Version, "tofu")))
	gh, blank := githubtest.New(t), storetest.Blank(t)
	app := gh.AppConfig(t)
	diagnoses(t, []string{
		"DATABASE_URL=" + blank.Pool.Config().
			ConnString(),
		"REPRODESK_SOURCES=mirror",
		"REPRODESK_MIRROR=" + mirror,
		"REPRODESK_GITHUB_URL=" + gh.URL,
		"REPRODESK_GITHUB_TOKEN=",
		fmt.Sprint("REPRODESK_GITHUB_APP_ID=", app.AppID),
		"REPRODESK_GITHUB_APP_KEY_FILE=" + fileWith(t, string(app.AppKey)),
	}, 0, `ok +database +Postgres \d+.* from 0\.0 to`, `\w+ +sandbox +it starts`, "ok +mirror", "ok +engine +tofu",
		`\w+ +cache .*free`, "ok +github .*as GitHub App 7")
	schema, err := blank.Schema(t.Context())
	require.NoError(t, err)
	require.Zero(t, schema, "the doctor must not migrate")
}

func TestDoctorNamesEveryCureAtOnce(t *testing.T) {
	gh := githubtest.New(t)
	registry := httptest.NewServer(http.NotFoundHandler())
	registry.Close()
	diagnoses(
		t,
		bareHost(t,
			"DATABASE_URL=postgres://desk:hunter2@/desk?host="+t.TempDir(), "REPRODESK_GITHUB_URL="+gh.URL, "REPRODESK_GITHUB_TOKEN=expired",
			"REPRODESK_SOURCES=mirror,conda,registry", "REPRODESK_MIRROR=", "REPRODESK_TOFU_REGISTRY="+registry.URL,
		),
		1,
		"failed +database .*check DATABASE_URL",
		"failed +sandbox .*Install bubblewrap",
		"unused +mirror",
		"warning +conda .*micromamba is not on PATH",
		"warning +registry .*leave registry out",
		"failed +sources",
		"failed +engine .*Put micromamba on PATH",
		"failed +github .*Bad credentials.*check the token",
		"reprodesk: 5 checks failed",
	)
}

func TestDoctorTriesTheDesksOwnRepositoriesAndSchema(t *testing.T) {
	gh, s := githubtest.New(t), storetest.New(t)
	gh.Repository("maintainer/open")
	closed := gh.Repository("maintainer/closed")
	env := bareHost(t, "DATABASE_URL="+s.Pool.Config().ConnString(), "REPRODESK_GITHUB_URL="+gh.URL, "REPRODESK_WEBHOOK_SECRET=")
	gh.Settle()
	printed, status := runWith(t, env, "sync", "maintainer/open", "maintainer/closed")
	require.Zero(t, status, printed)
	gh.Settle()
	closed.Private = true
	gh.Settle()
	diagnoses(
		t,
		env,
		1,
		"warning +github .*set REPRODESK_GITHUB_TOKEN",
		"ok +github +maintainer/open",
		"failed +github .*maintainer/closed.*Let the token",
		"warning +webhook",
	)

	diagnoses(t, append(env, "PGOPTIONS=-c default_transaction_read_only=on"), 1, "failed +database .*read-only")
	_, err := s.Pool.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
	require.NoError(t, err)
	diagnoses(
		t,
		append(env, "REPRODESK_CACHE_DIR="+fileWith(t, "")),
		1,
		"failed +database .*upgrade Reprodesk",
		"failed +cache .*writable folder",
	)
}

func TestHowMuchDiskIsEnough(t *testing.T) {
	for free, want := range map[uint64]checkStatus{0: statusFailed, 900 << 20: statusFailed, 2 << 30: statusWarning, 50 << 30: statusOK} {
		require.Equal(t, want, diskStatus(free), free)
	}
}
