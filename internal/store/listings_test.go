package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// listedDesk has that many issues in one repository, each with its own bug.
func listedDesk(t *testing.T, issues int) (*store.Store, func(sql string)) {
	s := storetest.New(t)
	exec := func(sql string) {
		_, err := s.Pool.Exec(t.Context(), sql)
		require.NoError(t, err)
	}
	exec("INSERT INTO repositories (name) VALUES ('acme/widget')")
	_, err := s.Pool.Exec(t.Context(), `WITH made AS (INSERT INTO bugs (rank) SELECT 0 FROM generate_series(1, $1) RETURNING id)
		INSERT INTO issues (repository_id, number, bug_id, title, body) SELECT 1, id, id, '', '' FROM made ORDER BY id`, issues)
	require.NoError(t, err)
	return s, exec
}

func TestListsFollowEveryWriter(t *testing.T) {
	s, exec := listedDesk(t, 3)
	found := func(filter store.SearchIssuesParams) (ids []int64) {
		filter.PageSize = 10
		rows, err := s.SearchIssues(t.Context(), filter)
		require.NoError(t, err)
		for _, row := range rows {
			require.Len(t, rows, int(row.Total))
			ids = append(ids, row.ID)
		}
		return ids
	}
	require.Equal(t, []int64{3, 2, 1}, found(store.SearchIssuesParams{}))

	// Two writers overlap, one of the issue and one of its bug. Neither waits, and both count.
	ofIssue, err := s.Pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = ofIssue.Exec(t.Context(), "UPDATE issues SET labels = '{Crash}' WHERE id = 1")
	require.NoError(t, err)
	exec("UPDATE bugs SET rank = 9, queue = 'reproduced' WHERE id = 1")
	require.NoError(t, ofIssue.Commit(t.Context()))
	require.Equal(t, []int64{1}, found(store.SearchIssuesParams{Label: "crash", Queue: "reproduced"}))

	exec("DELETE FROM issues WHERE id = 2")
	require.Equal(t, []int64{1, 3}, found(store.SearchIssuesParams{}))
	exec("UPDATE repositories SET private = true")
	counts, err := s.CountIssues(t.Context(), store.CountIssuesParams{})
	require.NoError(t, err)
	require.Empty(t, counts)
	require.Empty(t, found(store.SearchIssuesParams{}))
	require.Len(t, found(store.SearchIssuesParams{Private: true}), 2)
}

func TestALargeDeskHasCurrentRowsBesideItsKeptCounts(t *testing.T) {
	s, exec := listedDesk(t, 5000)
	page := func(filter store.SearchIssuesParams) store.SearchIssuesRow {
		filter.PageSize = 1
		rows, err := s.SearchIssues(t.Context(), filter)
		require.NoError(t, err)
		return rows[0]
	}
	exec("INSERT INTO readings (issue_id, facts, digest, words) SELECT id, '{}', '', 'common' FROM issues")
	common := store.SearchIssuesParams{Words: store.WordsQuery("common")}
	first := page(common)
	require.EqualValues(t, 5000, first.Total)
	exec("UPDATE bugs SET rank = 1, queue = 'reproduced' WHERE id = 7")
	exec("UPDATE bugs SET rank = 2 WHERE id = 8; UPDATE readings SET words = 'other' WHERE issue_id = 8")
	again := page(common)
	require.EqualValues(t, 7, again.ID)
	require.InDelta(t, first.Total, again.Total, 1)
	require.NotEmpty(t, again.Facets)
	require.EqualValues(t, 1, page(store.SearchIssuesParams{Queue: "reproduced"}).Total)
}
