package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// firstRelease holds what commit d71b263 wrote: a backup in which its first issue is wrongly reproduced,
// and the folder of a report that it called inconclusive and, when that folder was run, not reproduced.
const firstRelease = "testdata/d71b263"

func TestTheFirstReleasesConclusionsAreDrawnAgain(t *testing.T) {
	s, ctx := storetest.Blank(t), t.Context()
	env := []string{"DATABASE_URL=" + s.Pool.Config().ConnString()}
	printed, status := runWith(t, env, "restore", filepath.Join(firstRelease, "desk.zip"))
	require.Zero(t, status, printed)
	texts := func(query string) []string {
		rows, _ := s.Pool.Query(ctx, query)
		values, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return values
	}
	const outcomes, runs = "SELECT outcome FROM bugs ORDER BY id", "SELECT md5(record) FROM runs"
	require.Equal(t, []string{"reproduced", "not_reproduced", "inconclusive"}, texts(outcomes))
	stored := texts(runs)

	count, err := ingest.Upgrade(ctx, s)
	require.NoError(t, err)
	require.Equal(t, 3, count)
	require.Equal(t, []string{"", "inconclusive", "inconclusive"}, texts(outcomes), "what was not earned is withdrawn at once")

	worker := startProgram(t, env, "worker")
	worker.until("the bugs to be run again", func() bool { return len(texts("SELECT work FROM bugs WHERE work <> 'idle'")) == 0 })
	require.Equal(t, []string{"not_reproduced", "not_reproduced", "inconclusive"}, texts(outcomes))
	require.Contains(t, texts("SELECT reason FROM bugs ORDER BY id")[0], "The edit changes nothing")
	require.Subset(t, texts(runs), stored)
}

func TestTheFirstReleasesFolderKeepsItsDoubt(t *testing.T) {
	out, err := programCommand(t, nil, "run", filepath.Join(firstRelease, "abridged"), "--versions", "3.6.0", "--json").Output()
	require.NoError(t, err)
	var result map[string]any
	require.NoError(t, json.Unmarshal(out, &result))
	require.Equal(t, []any{"inconclusive", "3.6.0"}, []any{result["outcome"], result["reported_version"]})
}
