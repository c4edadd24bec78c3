//go:build fixture

package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

var fixtureRelease = flag.String("release", "", "the release whose fixtures to make")

// TestMakeFixture is `make fixture`. The program itself writes all that is kept.
func TestMakeFixture(t *testing.T) {
	dir := filepath.Join(fixtures, *fixtureRelease)
	require.NoDirExists(t, dir, "a release's fixtures are never made again: give another VERSION")
	s, gh := storetest.New(t), githubtest.New(t)
	env := []string{
		"DATABASE_URL=" + s.Pool.Config().ConnString(), "REPRODESK_GITHUB_URL=" + gh.URL, "REPRODESK_GITHUB_TOKEN=" + githubtest.Token,
	}
	run := func(args ...string) {
		printed, status := runWith(t, env, args...)
		require.Zero(t, status, printed)
	}

	demo := startProgram(t, env, "demo", "--addr", "127.0.0.1:0", "--samples", "4")
	demo.address()
	demo.until("the samples' results", func() bool {
		var done bool
		return s.Pool.QueryRow(t.Context(), "SELECT bool_and(work = 'idle') FROM bugs").Scan(&done) == nil && done
	})
	require.Zero(t, demo.stop(os.Interrupt))

	repository := gh.Repository(fixtureRepository)
	issue := repository.Open("reporter", "example_thing: crash on an empty name",
		"With provider v3.5.0:\n\n```\npanic: runtime error: index out of range [0] with length 0\n```")
	repository.Comment(issue, "maintainer", "This has been released in v3.5.1.")
	run("sync", fixtureRepository)
	// These name the host that made the fixture.
	_, err := s.Pool.Exec(t.Context(), "DELETE FROM river_job WHERE attempted_by IS NOT NULL")
	require.NoError(t, err)

	folder := filepath.Join(dir, "scenario")
	require.NoError(t, os.MkdirAll(dir, 0o755))
	run("backup", filepath.Join(dir, "desk.zip"))
	run("reproduce", "samples/random-bcrypt-long-password.md", "--versions", "3.4.3,3.5.0,3.5.1", "--out", folder)
	c, _, err := bundle.Load(folder, "")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "scenario.hash"), []byte(c.Candidate.Scenario.Hash()+"\n"), 0o644))
}
