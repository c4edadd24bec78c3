package store_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/store"
)

var all store.Filter

func words(text string) store.Filter { return store.Filter{Words: store.WordsQuery(text)} }

func phrase(text string) store.Filter {
	return store.Filter{Words: store.WordsQuery(text), Phrase: store.PhrasePattern(text)}
}

func with(f store.Filter, not bool, alternatives ...store.Filter) store.Search {
	return store.Search{Filter: f, Conditions: []store.Condition{{Not: not, Any: alternatives}}}
}

// searches holds each way to search under the plain condition that says the same.
var searches = map[string]store.Search{
	"true":                                      {},
	"symptom = 'crash'":                         {Filter: store.Filter{Symptom: "crash"}},
	"words @@ 'common:*'":                       {Filter: words("common")},
	"words @@ 'com:*'":                          {Filter: words("com")},
	"words @@ 'rare'":                           {Filter: words("rare")},
	"words @@ 'common:* & usual'":               {Filter: words("usual common")},
	"words @@ 'rare & usual'":                   {Filter: words("usual rare")},
	"words @@ 'absent & usual'":                 {Filter: words("usual absent")},
	"words @@ 'common:*' AND symptom = 'error'": {Filter: store.Filter{Words: store.WordsQuery("common"), Symptom: "error"}},
	"affected = '{1.0.1}'":                      {Filter: store.Filter{Affects: "1.0.1"}},
	"affected = '{1.0.0}' AND words @@ 'rare'":  {Filter: store.Filter{Affects: "1.0.0", Words: store.WordsQuery("rare")}},

	"(words @@ 'common:*') IS NOT TRUE":                     with(all, true, words("common")),
	"words @@ 'usual' AND NOT words @@ 'rare'":              with(words("usual"), true, words("rare")),
	"symptom = 'error' OR affected = '{1.0.0}'":             with(all, false, store.Filter{Symptom: "error"}, store.Filter{Affects: "1.0.0"}),
	"snoozed_until IS NULL":                                 with(all, true, store.Filter{Mark: "snoozed"}),
	"'no issue' <> 'is of that repository'":                 with(all, true, store.Filter{Repository: "acme/other"}),
	"words @@ 'rare & usual' AND title = 'Usual, rare'":     with(words("rare"), false, phrase("usual rare")),
	"words @@ 'rare' AND (words @@ '!usual' OR title = '')": with(words("rare"), true, phrase("usual rare")),
	"false": with(all, false),
}

func requireAgreement(t *testing.T, s *store.Store) {
	t.Helper()
	const size = 400
	for condition, search := range searches {
		var want, got []int64
		var crashes int64
		require.NoError(t, s.Pool.QueryRow(t.Context(), `SELECT array_agg(issues.id ORDER BY rank DESC, issues.id DESC),
			count(*) FILTER (WHERE symptom = 'crash')
			FROM issues JOIN bugs ON bugs.id = bug_id LEFT JOIN readings ON issue_id = issues.id WHERE `+condition).Scan(&want, &crashes))
		search.Size, search.Facets, search.CheapFacets = size, []string{"symptom"}, true
		menu, err := s.Facets(t.Context(), search)
		require.NoError(t, err, condition)
		if crashes > 0 {
			require.Contains(t, menu.Facets["symptom"], store.Facet{Name: "symptom", Value: "crash", Count: crashes}, condition)
		}
		for ; int(search.Skip) < len(want)+size; search.Skip += size {
			page, err := s.Search(t.Context(), search)
			require.NoError(t, err, condition)
			require.EqualValues(t, len(want), page.Total, condition)
			require.ElementsMatch(t, menu.Facets["symptom"], page.Facets["symptom"], condition)
			_, unasked := page.Facets["status"]
			require.Equal(t, len(want) > 0 && len(want) <= 1000, unasked, condition)
			got = append(got, idsOf(page)...)
		}
		require.Equal(t, want, got, condition)
	}
}

func TestEveryWayToSearchAgreesWithAPlainQuery(t *testing.T) {
	s, exec := listedDesk(t, 1500)
	exec(`INSERT INTO readings (issue_id, facts, digest, words)
			SELECT id, '{}', '', (CASE WHEN id % 4 > 0 THEN 'common' ELSE 'rare' END || CASE WHEN id % 11 > 0 THEN ' usual' ELSE '' END)::tsvector
			FROM issues WHERE id < 1490;
		UPDATE issues SET title = 'Usual, rare' WHERE id % 8 = 0;
		UPDATE bugs SET rank = id % 7, symptom = CASE WHEN id % 5 > 0 THEN 'crash' ELSE 'error' END, affected = ARRAY['1.0.' || sign(id % 9)],
			snoozed_until = CASE WHEN id % 6 = 0 THEN now() + interval '1 day' END`)
	renew := func() (terms []string, reworded int) {
		require.NoError(t, s.RenewCommonWords(t.Context(), 800))
		require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT array_agg(term), (SELECT count(*) FROM reworded) FROM common_words").
			Scan(&terms, &reworded))
		return terms, reworded
	}
	requireAgreement(t, s)

	t.Log("with a set for each common word")
	terms, reworded := renew()
	require.Subset(t, terms, []string{"'common':*", "'com':*", "'usual':*"})
	require.NotContains(t, terms, "'rare':*")
	require.Zero(t, reworded)
	requireAgreement(t, s)

	t.Log("after too few changes to make the sets anew")
	exec(`UPDATE readings SET words = CASE WHEN issue_id % 2 = 0 THEN 'commonest' ELSE 'rare usual' END::tsvector WHERE issue_id <= 40;
		DELETE FROM issues WHERE id BETWEEN 41 AND 60; DELETE FROM readings WHERE issue_id = 61;
		INSERT INTO readings (issue_id, facts, digest, words) VALUES (1500, '{}', '', 'common usual')`)
	_, reworded = renew()
	require.NotZero(t, reworded)
	requireAgreement(t, s)

	t.Log("after so many that the sets are passed over")
	exec("UPDATE readings SET words = words || 'new'; UPDATE readings SET words = ts_delete(words, 'usual') WHERE issue_id > 500")
	requireAgreement(t, s)
	terms, _ = renew()
	require.NotContains(t, terms, "'usual':*")
	requireAgreement(t, s)

	exec("UPDATE repositories SET private = true")
	for condition, search := range searches {
		search.Facets = store.FacetNames()
		hidden, err := s.Search(t.Context(), search)
		require.NoError(t, err)
		require.Zero(t, hidden.Total, "a count tells of private issues: %s", condition)
		menu, err := s.Facets(t.Context(), search)
		require.NoError(t, err)
		require.Empty(t, menu.Facets["symptom"], "a menu tells of private issues: %s", condition)
	}
}
