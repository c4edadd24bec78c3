package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/workflow"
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
	found := func(filter store.Filter) []int64 {
		page, err := s.Search(t.Context(), store.Search{Filter: filter, Size: 10})
		require.NoError(t, err)
		require.Len(t, page.Rows, int(page.Total))
		return idsOf(page)
	}
	require.Equal(t, []int64{3, 2, 1}, found(store.Filter{}))

	// Two writers overlap, one of the issue and one of its bug. Neither waits, and both count.
	ofIssue, err := s.Pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = ofIssue.Exec(t.Context(), "UPDATE issues SET labels = '{Crash}' WHERE id = 1")
	require.NoError(t, err)
	exec("UPDATE bugs SET rank = 9, queue = 'reproduced' WHERE id = 1")
	require.NoError(t, ofIssue.Commit(t.Context()))
	require.Equal(t, []int64{1}, found(store.Filter{Label: "crash", Queue: "reproduced"}))

	exec("UPDATE bugs SET affected = '{1.0.0,1.1.0}'; UPDATE bugs SET affected = '{1.1.0,1.2.0}' WHERE id = 3")
	require.Equal(t, []int64{1, 2}, found(store.Filter{Affects: "1.0.0"}))
	require.Equal(t, []int64{1, 3, 2}, found(store.Filter{Affects: "1.1.0"}))

	exec("DELETE FROM issues WHERE id = 2")
	require.Equal(t, []int64{1, 3}, found(store.Filter{}))
	exec("UPDATE repositories SET private = true")
	counts, err := s.CountIssues(t.Context(), store.CountIssuesParams{})
	require.NoError(t, err)
	require.Empty(t, counts)
	require.Empty(t, found(store.Filter{}))
	require.Len(t, found(store.Filter{Audience: workflow.Members}), 2)
}

func idsOf(page store.Found) (ids []int64) {
	for _, row := range page.Rows {
		ids = append(ids, row.ID)
	}
	return ids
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
