package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// matchingSQL starts each query of a search; sqlc cannot share a part between queries.
// Each gets its own plan, in which the empty filters are gone and the weight is one indexed column.
const matchingSQL = `WITH matching AS (
	SELECT issue_id AS id, symptom, fix_status, resource,
		CASE @sort::text WHEN 'newest' THEN opened_at WHEN 'changed' THEN changed_at WHEN 'reactions' THEN reactions ELSE rank END AS weight
	FROM listings
	WHERE audience <= @audience::smallint
		AND (@ids::bigint[] IS NULL OR issue_id = ANY (@ids))
		AND (@issue_bits::bytea IS NULL OR has_bit(@issue_bits, issue_id))
		AND (@bug_bits::bytea IS NULL OR has_bit(@bug_bits, bug_id))
		AND (@number::integer = 0 OR number = @number)
		AND (@queue::text = '' OR queue = @queue)
		AND CASE @mark::text
			WHEN 'accepted' THEN accepted
			WHEN 'snoozed' THEN snoozed_until > now()
			WHEN 'duplicate' THEN duplicate
			WHEN 'ruled' THEN queue = 'ruled'
			WHEN 'changed' THEN changed_at > extract(epoch FROM @since::timestamptz)::float8
			ELSE @queue = '' OR NOT accepted AND (snoozed_until IS NULL OR snoozed_until <= now()) END
		AND (@assignee::text = '' OR assignee = @assignee)
		AND (@state::text = '' OR closed = (@state = 'closed'))
		AND (@work::text = '' OR work = @work)
		AND (@outcome::text = '' OR outcome = @outcome)
		AND (@status::text = '' OR fix_status = @status)
		AND (@symptom::text = '' OR symptom = @symptom)
		AND (@provider::text = '' OR @provider IN (provider, split_part(provider, '/', 2)))
		AND (@resource::text = '' OR resources @> ARRAY[@resource])
		AND (@about::text = '' OR resources @> ARRAY[@about] AND resource = @about)
		AND (@label::text = '' OR @label = ANY (labels))
		AND (@author::text = '' OR author = @author)
		AND (@repository::text = '' OR repository_id = (SELECT id FROM repositories WHERE lower(name) = @repository))
) `

const (
	countSQL = matchingSQL + `SELECT count(*), (array_agg(id))[1 : @few] FROM matching`

	idsSQL = matchingSQL + `SELECT array_agg(id) FROM matching`

	phraseSQL = `SELECT array_agg(id) FROM issues WHERE id = ANY ($1)
		AND (title ~* $2 OR body ~* $2 OR EXISTS (SELECT FROM comments WHERE issue_id = issues.id AND comments.body ~* $2))`

	fromTopSQL = matchingSQL + `SELECT id, weight FROM matching
		WHERE @after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id)
		ORDER BY weight DESC, id DESC LIMIT @size OFFSET @skip`

	fromBottomSQL = matchingSQL + `SELECT id, weight FROM matching ORDER BY weight, id LIMIT @size OFFSET @skip`

	facetsSQL = matchingSQL + `, kinds AS (
		SELECT CASE WHEN 'symptom' = ANY (@facets::text[]) THEN symptom END AS symptom,
			CASE WHEN 'status' = ANY (@facets) THEN fix_status END AS status,
			CASE WHEN 'resource' = ANY (@facets) THEN resource END AS resource, count(*) AS issues
		FROM matching GROUP BY 1, 2, 3
	)
	SELECT name, value, sum(issues)::bigint FROM kinds, LATERAL
		(VALUES ('symptom', symptom), ('status', status), ('resource', resource)) facet(name, value)
	WHERE value <> '' GROUP BY 1, 2 ORDER BY 3 DESC, 2`
)

// maxFacetValues is how many a menu has room for.
const maxFacetValues = 12

// matches are the issues that pass a filter.
type matches struct {
	db     DBTX
	filter Filter
	total  int64
	// Where they are not nil, these narrow the filter.
	ids                []int64
	issueBits, bugBits []byte
}

// match counts the matches in the quickest way that the filter allows.
func (q *Queries) match(ctx context.Context, f Filter) (m matches, err error) {
	m = matches{db: q.db, filter: f}
	if tally, ok := f.tallied(); ok {
		if m.total, err = q.TallyIssues(ctx, tally); err != nil || m.total > fewIssues {
			return m, err
		}
	}
	if f.Words != "" {
		if m.ids, err = q.withWords(ctx, f); err != nil || len(m.ids) == 0 {
			return m, err
		}
		if len(m.ids) > fewIssues {
			m.total, m.ids, m.issueBits = int64(len(m.ids)), nil, bitsOf(m.ids)
			if alone, err := q.wordsAlone(ctx, f); alone || err != nil {
				return m, err
			}
		}
	}
	if f.Affects != "" {
		bugs, err := q.BugsAffecting(ctx, f.Affects)
		if err != nil || len(bugs) == 0 {
			return m, err
		}
		m.bugBits = bitsOf(bugs)
	}
	var first []int64
	err = q.db.QueryRow(ctx, countSQL, m.args(pgx.NamedArgs{"few": fewIssues})).Scan(&m.total, &first)
	if m.total <= fewIssues {
		m = matches{db: q.db, filter: Filter{Audience: f.Audience}, total: m.total, ids: first}
	}
	return m, err
}

func (q *Queries) withWords(ctx context.Context, f Filter) ([]int64, error) {
	ids, err := q.IssuesWith(ctx, f.Words)
	if err == nil && f.Phrase != "" {
		err = q.db.QueryRow(ctx, phraseSQL, ids, f.Phrase).Scan(&ids)
	}
	return ids, err
}

// matchAll is match with conditions, each of which costs a search of its own.
func (q *Queries) matchAll(ctx context.Context, f Filter, conditions []Condition) (matches, error) {
	if len(conditions) == 0 {
		return q.match(ctx, f)
	}
	ids, err := q.matchingIDs(ctx, f)
	for i := 0; i < len(conditions) && err == nil && len(ids) > 0; i++ {
		found := map[int64]bool{}
		for _, one := range conditions[i].Any {
			one.Audience, one.Since = f.Audience, f.Since
			if one.Queue != "" {
				one.Mark = f.Mark // A mark brings back what triage took out of the queue.
			}
			more, errMore := q.matchingIDs(ctx, one)
			for _, id := range more {
				found[id] = true
			}
			err = errors.Join(err, errMore)
		}
		ids = slices.DeleteFunc(ids, func(id int64) bool { return found[id] == conditions[i].Not })
	}
	m := matches{db: q.db, filter: Filter{Audience: f.Audience}, total: int64(len(ids)), ids: ids}
	if m.total > fewIssues {
		m.ids, m.issueBits = nil, bitsOf(ids)
	}
	return m, err
}

func (q *Queries) matchingIDs(ctx context.Context, f Filter) (ids []int64, err error) {
	m, err := q.match(ctx, f)
	if err == nil && m.total > 0 {
		err = q.db.QueryRow(ctx, idsSQL, m.args(nil)).Scan(&ids)
	}
	return ids, err
}

// wordsAlone reports whether the rest of a filter lets every issue through, so that its words' matches need no counting.
func (q *Queries) wordsAlone(ctx context.Context, f Filter) (bool, error) {
	f.Words, f.Phrase = "", ""
	rest, ok := f.tallied()
	if !ok {
		return false, nil
	}
	passing, err := q.TallyIssues(ctx, rest)
	if err != nil {
		return false, err
	}
	all, err := q.TallyIssues(ctx, TallyIssuesParams{Audience: workflow.Admins})
	return passing == all, err
}

// tallied reports whether the tallies know the total: they do if the filter has no field but theirs.
func (f Filter) tallied() (TallyIssuesParams, bool) {
	tally := TallyIssuesParams{Audience: f.Audience, Queue: f.Queue, Assignee: f.Assignee, State: f.State, Provider: f.Provider}
	f.Audience, f.Queue, f.Assignee, f.State, f.Provider, f.Since = 0, "", "", "", "", time.Time{}
	return tally, f == Filter{}
}

// bitsOf returns a set of ids for has_bit. With a word that every issue has, a join takes ten times as long.
func bitsOf(ids []int64) []byte {
	bits := make([]byte, slices.Max(ids)/8+1)
	for _, id := range ids {
		bits[id/8] |= 1 << (id % 8)
	}
	return bits
}

func (m matches) args(more pgx.NamedArgs) pgx.NamedArgs {
	f := m.filter
	args := pgx.NamedArgs{
		"sort": "", "ids": m.ids, "issue_bits": m.issueBits, "bug_bits": m.bugBits, "audience": f.Audience, "number": f.Number,
		"mark": f.Mark, "since": f.Since, "state": f.State, "queue": f.Queue, "work": f.Work, "outcome": f.Outcome, "status": f.Status,
		"symptom": f.Symptom, "provider": f.Provider, "resource": f.Resource, "about": f.About,
		"repository": f.Repository, "label": f.Label, "author": f.Author, "assignee": f.Assignee,
	}
	maps.Copy(args, more)
	return args
}

// A place is where an issue stands in an order.
type place struct {
	ID     int64
	Weight float64
}

// page starts from the nearer end, which makes the last page as quick as the first.
func (m matches) page(ctx context.Context, s Search) ([]place, error) {
	sql, args := fromTopSQL, pgx.NamedArgs{
		"sort": s.Sort, "skip": s.Skip, "size": s.Size, "after_id": s.AfterID, "after_weight": s.AfterWeight,
	}
	left, size := max(m.total-int64(s.Skip), 0), int64(s.Size)
	backwards := s.AfterID == 0 && left < int64(s.Skip)
	if backwards {
		sql, args["skip"], args["size"] = fromBottomSQL, max(left-size, 0), min(size, left)
	}
	rows, _ := m.db.Query(ctx, sql, m.args(args)) // Reading the rows returns the error.
	places, err := pgx.CollectRows(rows, pgx.RowToStructByPos[place])
	if backwards {
		slices.Reverse(places)
	}
	return places, err
}

func (m matches) facets(ctx context.Context, names []string) (map[string][]Facet, error) {
	if len(names) == 0 {
		return nil, nil
	}
	rows, _ := m.db.Query(ctx, facetsSQL, m.args(pgx.NamedArgs{"facets": names})) // Reading the rows returns the error.
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Facet])
	facets := map[string][]Facet{}
	for _, name := range names {
		facets[name] = nil
	}
	for _, f := range all {
		if len(facets[f.Name]) < maxFacetValues {
			facets[f.Name] = append(facets[f.Name], f)
		}
	}
	return facets, err
}
