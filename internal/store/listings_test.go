package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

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

func TestEveryWayFindsTheSamePages(t *testing.T) {
	const issues, size = 1234, 100
	s, exec := listedDesk(t, issues)
	exec("INSERT INTO readings (issue_id, facts, digest, words) SELECT id, '{}', '', 'common' FROM issues")
	exec("UPDATE bugs SET rank = id % 7, symptom = 'crash'")
	page := func(filter store.SearchIssuesParams, skip int32) (ids []int64, facets string) {
		filter.PageSize, filter.Skip = size, skip
		rows, err := s.SearchIssues(t.Context(), filter)
		require.NoError(t, err)
		for _, row := range rows {
			require.EqualValues(t, issues, row.Total)
			ids, facets = append(ids, row.ID), facets+row.Facets
		}
		return ids, facets
	}
	var all []int64
	for skip := int32(0); skip < issues+2*size; skip += size {
		walked, facets := page(store.SearchIssuesParams{}, skip)
		gathered, _ := page(store.SearchIssuesParams{Words: store.WordsQuery("common")}, skip)
		require.Equal(t, gathered, walked, "after %d", skip)
		require.Empty(t, facets)
		all = append(all, walked...)
	}
	require.Len(t, all, issues)
	_, facets := page(store.SearchIssuesParams{FacetsUpTo: issues}, 0)
	require.Contains(t, facets, `{"name":"symptom","value":"crash","count":1234}`)
}

func TestTalliesStayExactBesideManyWriters(t *testing.T) {
	s, exec := listedDesk(t, 400)
	var writers errgroup.Group
	for n, change := range []string{
		"queue = 'reproduced'", "assignee = 'Maintainer', accepted = id % 3 = 0", "provider = 'acme/widget'",
		"snoozed_until = now() + (id % 3 - 1) * interval '1 day'",
	} {
		writers.Go(func() (err error) {
			for id := 1 + n; id <= 400 && err == nil; id += 2 {
				_, err = s.Pool.Exec(t.Context(), "UPDATE bugs SET "+change+" WHERE id = $1", id)
			}
			return err
		})
	}
	require.NoError(t, writers.Wait())
	exec("UPDATE issues SET closed = true WHERE id % 5 = 0; DELETE FROM issues WHERE id % 7 = 0")
	for condition, filter := range map[string]store.TallyIssuesParams{
		"true":                     {},
		"NOT closed":               {State: "open"},
		"provider = 'acme/widget'": {Provider: "widget"},
		"assignee = 'Maintainer'":  {Assignee: "maintainer"},
		"queue = 'new' AND NOT accepted AND coalesce(snoozed_until <= now(), true)": {Queue: "new"},
	} {
		var want int64
		require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM issues JOIN bugs ON bugs.id = bug_id WHERE "+condition).Scan(&want))
		got, err := s.TallyIssues(t.Context(), filter)
		require.NoError(t, err)
		require.NotZero(t, want, condition)
		require.Equal(t, want, got, condition)
	}
	var rows, added int
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*), max(id) FROM tallies").Scan(&rows, &added))
	require.Less(t, rows, added/2, "the rows were never summed up")
}
