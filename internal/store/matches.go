package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// matchingSQL starts each query of a search; sqlc cannot share a part between queries.
// In the query's plan, the weight and the facet are each one indexed column.
const matchingSQL = `WITH matching AS (
	SELECT issue_id AS id,
		CASE @sort::text WHEN 'newest' THEN opened_at WHEN 'changed' THEN changed_at WHEN 'reactions' THEN reactions ELSE rank END AS weight,
		CASE @facet::text WHEN 'symptom' THEN symptom WHEN 'status' THEN fix_status ELSE resource END AS facet
	FROM listings WHERE `

const (
	countSQL = `SELECT count(*), (array_agg(id))[1 : @size] FROM matching`

	fromTopSQL = `SELECT id, weight FROM matching
		WHERE @after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id)
		ORDER BY weight DESC, id DESC LIMIT @size OFFSET @skip`

	fromBottomSQL = `SELECT id, weight FROM matching ORDER BY weight, id LIMIT @size OFFSET @skip`

	facetSQL = `SELECT @facet, facet, count(*) FROM matching WHERE facet <> '' GROUP BY 2 ORDER BY 3 DESC, 2 LIMIT @size`
)

// maxFacetValues is how many a menu has room for.
const maxFacetValues = 12

// matches are the issues that pass a filter and its conditions.
type matches struct {
	*Queries
	filter sieve
	// conditions is SQL that follows the filter's, and args holds its values.
	conditions string
	args       pgx.NamedArgs
}

func (q *Queries) match(ctx context.Context, f Filter, conditions []Condition) (m matches, err error) {
	m = matches{Queries: q, args: pgx.NamedArgs{"sort": "", "facet": ""}}
	m.filter, err = q.sieve(ctx, f, nil)
	for i := 0; i < len(conditions) && err == nil; i++ {
		var sql string
		sql, err = q.conditionSQL(ctx, m.filter, conditions[i], m.args)
		m.conditions += sql
	}
	return m, err
}

// query asks about the matches. Reading the rows returns the error.
func (m *matches) query(ctx context.Context, sql string, more pgx.NamedArgs) pgx.Rows {
	args := maps.Clone(m.args)
	sql = matchingSQL + m.filter.sql(args) + m.conditions + ") " + sql
	maps.Copy(args, more)
	rows, _ := m.db.Query(ctx, sql, args)
	return rows
}

// count counts the matches in the quickest way that the filter allows. If they are few, later queries look them up by their ids.
func (m *matches) count(ctx context.Context) (int64, error) {
	if total, err := m.tally(ctx); err != nil || total > fewIssues {
		return total, err
	}
	counted, err := pgx.CollectOneRow(m.query(ctx, countSQL, pgx.NamedArgs{"size": fewIssues}), pgx.RowToStructByPos[struct {
		Total int64
		First []int64
	}])
	if counted.Total <= fewIssues {
		m.filter, m.conditions = sieve{Filter: Filter{Audience: m.filter.Audience}, issues: setOf(counted.First)}, ""
	}
	return counted.Total, err
}

// tally returns the number of matches if that is known without reading the listings, and otherwise 0.
func (m *matches) tally(ctx context.Context) (int64, error) {
	rest, ok := m.filter.tallied()
	if !ok || m.conditions != "" {
		return 0, nil
	}
	passing, err := m.TallyIssues(ctx, rest)
	if err != nil || m.filter.issues == nil {
		return passing, err
	}
	if all, err := m.TallyIssues(ctx, TallyIssuesParams{Audience: workflow.Admins}); err != nil || passing != all {
		return 0, err
	}
	return m.filter.issues.size(), nil // The rest of the filter lets every issue through.
}

// tallied reports whether the tallies can count all of a filter but its words: they can if it has no field but theirs.
func (f Filter) tallied() (TallyIssuesParams, bool) {
	tally := TallyIssuesParams{Audience: f.Audience, Queue: f.Queue, Assignee: f.Assignee, State: f.State, Provider: f.Provider}
	f.Audience, f.Queue, f.Assignee, f.State, f.Provider, f.Since, f.Words, f.Phrase = 0, "", "", "", "", time.Time{}, "", ""
	return tally, f == Filter{}
}

// A place is where an issue stands in an order.
type place struct {
	ID     int64
	Weight float64
}

// page starts from the nearer end, which makes the last page as quick as the first.
func (m *matches) page(ctx context.Context, s Search, total int64) ([]place, error) {
	sql, args := fromTopSQL, pgx.NamedArgs{
		"sort": s.Sort, "skip": s.Skip, "size": s.Size, "after_id": s.AfterID, "after_weight": s.AfterWeight,
	}
	left, size := max(total-int64(s.Skip), 0), int64(s.Size)
	backwards := s.AfterID == 0 && left < int64(s.Skip)
	if backwards {
		sql, args["skip"], args["size"] = fromBottomSQL, max(left-size, 0), min(size, left)
	}
	places, err := pgx.CollectRows(m.query(ctx, sql, args), pgx.RowToStructByPos[place])
	if backwards {
		slices.Reverse(places)
	}
	return places, err
}

func (m *matches) facets(ctx context.Context, names []string) (facets map[string][]Facet, err error) {
	facets = map[string][]Facet{}
	for _, name := range names {
		rows := m.query(ctx, facetSQL, pgx.NamedArgs{"facet": name, "size": maxFacetValues})
		if facets[name], err = pgx.CollectRows(rows, pgx.RowToStructByPos[Facet]); err != nil {
			return nil, fmt.Errorf("counting by %s: %w", name, err)
		}
	}
	return facets, nil
}
