package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// fixtures has a folder for each release, which `make fixture` wrote. None is ever edited or made again.
const fixtures = "testdata/releases"

func eachFixture(t *testing.T, test func(t *testing.T, dir string)) {
	releases, err := os.ReadDir(fixtures)
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { test(t, filepath.Join(fixtures, release.Name())) })
	}
}

func TestEveryReleasesBackupOpens(t *testing.T) {
	eachFixture(t, func(t *testing.T, dir string) {
		s, ctx := storetest.Blank(t), t.Context()
		env := []string{"DATABASE_URL=" + s.Pool.Config().ConnString()}
		printed, status := runWith(t, env, "restore", filepath.Join(dir, "desk.zip"))
		require.Zero(t, status, printed)

		rows, _ := s.Pool.Query(ctx,
			"SELECT runs.id, bug_id, revision, hash, version FROM runs JOIN scenarios USING (bug_id) WHERE scenario = hash")
		runs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
			ID, Bug       int64
			Revision      int32
			Hash, Version string
		}])
		require.NoError(t, err)
		require.NotEmpty(t, runs)
		for _, row := range runs {
			revision, err := s.LoadRevision(ctx, row.Bug, row.Revision)
			require.NoError(t, err)
			require.Equal(t, row.Hash, revision.Scenario.Hash(), "a changed hash cuts each stored scenario off from its runs")
			run, err := s.LoadRun(ctx, row.Bug, row.ID)
			require.NoError(t, err)
			require.Equal(t, row.Version, run.Provider.Version)
			require.NotEmpty(t, run.Steps[0].Commands)
		}

		server := startProgram(t, env, "serve", "--addr", "127.0.0.1:0", "--no-workers")
		// The samples and the public repository stay public. The server is up, so these wait for nothing.
		for path, want := range map[string]string{
			"/?q=bcrypt":                    "Fixed in 3.5.1",
			"/issues/1":                     "password length exceeds 72 bytes",
			"/issues/1/fixed?version=3.5.0": "3.5.0 is affected",
			"/issues/2":                     "min_upper",
			fmt.Sprintf("/%s/issues/1", fixtureRepository): "released in v3.5.1",
		} {
			require.Contains(t, server.shows(path, "</html>"), want, path)
		}
	})
}

const fixtureRepository = "maintainer/terraform-provider-example"

func TestEveryReleasesScenarioFolderRuns(t *testing.T) {
	eachFixture(t, func(t *testing.T, dir string) {
		folder := filepath.Join(dir, "scenario")
		c, _, err := bundle.Load(folder, "")
		require.NoError(t, err)
		hash, err := os.ReadFile(filepath.Join(dir, "scenario.hash"))
		require.NoError(t, err)
		require.Equal(t, string(hash), c.Candidate.Scenario.Hash()+"\n")

		out, err := programCommand(t, nil, "run", folder, "--versions", "3.5.0,3.5.1", "--json").Output()
		require.NoError(t, err)
		var result map[string]any
		require.NoError(t, json.Unmarshal(out, &result))
		require.Equal(t, []any{"reproduced", "3.5.0", "3.5.1"}, []any{result["outcome"], result["reported_version"], result["fixed_in"]})
	})
}
