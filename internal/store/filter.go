package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Filter says which issues a search matches. An empty field matches all, and text is in lower case.
type Filter struct {
	Audience workflow.Audience
	// Words is from WordsQuery.
	Words string
	// Phrase is from PhrasePattern.
	Phrase string
	Number int32
	// Mark is accepted, snoozed, duplicate, ruled, or changed, which starts at Since.
	Mark  string
	Since time.Time
	// State is open or closed.
	State                                 string
	Queue, Work, Outcome, Status, Symptom string
	Provider, Resource, Affects           string
	Repository, Label, Author, Assignee   string
	// About is the resource that an issue is most about.
	About string
}

// Condition passes the issues that match any of its filters, or with Not those that match none.
type Condition struct {
	Not bool
	Any []Filter
}

// filterSQL holds for the listings that pass one filter. Each search gets its own plan, in which the empty fields are gone.
const filterSQL = `(audience <= @audience::smallint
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
	AND (@repository::text = '' OR repository_id = (SELECT id FROM repositories WHERE lower(name) = @repository)))`

const phraseSQL = `SELECT array_agg(id) FROM issues WHERE id = ANY ($1)
	AND (title ~* $2 OR body ~* $2 OR EXISTS (SELECT FROM comments WHERE issue_id = issues.id AND comments.body ~* $2))`

// A sieve is a filter for which all that listings do not hold has been looked up.
type sieve struct {
	Filter
	// Where they are not nil, only these pass.
	issues, bugs idSet
}

// sieve looks up a filter. Where within is not nil, no other issue can match, and so no other's text is read.
func (q *Queries) sieve(ctx context.Context, f Filter, within idSet) (s sieve, err error) {
	s = sieve{Filter: f}
	var ids []int64
	if f.Words != "" {
		s.issues, err = q.withWords(ctx, f.Words)
	}
	if err == nil && f.Phrase != "" {
		if within != nil {
			s.issues = s.issues.and(within)
		}
		err = q.db.QueryRow(ctx, phraseSQL, s.issues.ids(), f.Phrase).Scan(&ids)
		s.issues = setOf(ids)
	}
	if err == nil && f.Affects != "" {
		ids, err = q.BugsAffecting(ctx, f.Affects)
		s.bugs = setOf(ids)
	}
	return s, err
}

// sql returns filterSQL with parameters of its own, and adds their values to args.
func (s sieve) sql(args pgx.NamedArgs) string {
	var ids []int64
	if s.issues != nil && s.issues.size() <= fewIssues {
		ids, s.issues = s.issues.ids(), nil
	}
	prefix := fmt.Sprint("f", len(args), "_")
	for name, value := range map[string]any{
		"ids": ids, "issue_bits": []byte(s.issues), "bug_bits": []byte(s.bugs), "audience": s.Audience, "number": s.Number,
		"mark": s.Mark, "since": s.Since, "state": s.State, "queue": s.Queue, "work": s.Work, "outcome": s.Outcome, "status": s.Status,
		"symptom": s.Symptom, "provider": s.Provider, "resource": s.Resource, "about": s.About,
		"repository": s.Repository, "label": s.Label, "author": s.Author, "assignee": s.Assignee,
	} {
		args[prefix+name] = value
	}
	return strings.NewReplacer("@>", "@>", "@", "@"+prefix).Replace(filterSQL)
}

// conditionSQL returns what a condition adds to a filter's SQL, and adds its values to args.
func (q *Queries) conditionSQL(ctx context.Context, f sieve, c Condition, args pgx.NamedArgs) (string, error) {
	sql := "false"
	for _, one := range c.Any {
		one.Audience, one.Since = f.Audience, f.Since
		if one.Queue != "" {
			one.Mark = f.Mark // A mark brings back what triage took out of the queue.
		}
		s, err := q.sieve(ctx, one, f.issues)
		if err != nil {
			return "", err
		}
		sql += " OR " + s.sql(args)
	}
	if c.Not {
		return " AND (" + sql + ") IS NOT TRUE", nil
	}
	return " AND (" + sql + ")", nil
}
