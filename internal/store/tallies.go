package store

import (
	"context"
	"sync"
	"time"
)

// Counting is the one part of a page whose cost grows with the desk. So a count
// over many issues is kept for a moment, and any other is always exact.
const (
	manyIssues = 5000
	tallyLife  = 10 * time.Second
	maxTallies = 200
)

// tallies remembers counts by the question that they answer. The zero value is ready.
type tallies[Question comparable, Answer any] struct {
	mu   sync.Mutex
	kept map[Question]tally[Answer]
}

type tally[Answer any] struct {
	answer Answer
	until  time.Time
}

func (t *tallies[Question, Answer]) get(q Question) (Answer, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := t.kept[q]
	return kept.answer, time.Now().Before(kept.until)
}

func (t *tallies[Question, Answer]) put(q Question, answer Answer, issues int64) {
	if issues < manyIssues {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept == nil || len(t.kept) >= maxTallies {
		t.kept = map[Question]tally[Answer]{}
	}
	t.kept[q] = tally[Answer]{answer, time.Now().Add(tallyLife)}
}

type searchSummary struct {
	total  int64
	facets string
}

// SearchIssues returns a page of issues. The rows are always current; with many
// matches, their total and facets may be a few seconds old.
func (s *Store) SearchIssues(ctx context.Context, arg SearchIssuesParams) ([]SearchIssuesRow, error) {
	question := arg
	question.Sort, question.Skip, question.PageSize, question.AfterID, question.AfterWeight = "", 0, 0, 0, 0
	if arg.Mark != "changed" {
		question.Since = time.Time{}
	}
	summary, known := s.searches.get(question)
	arg.Summarize = !known
	// Where many issues have the words, an early page is found sooner by trying
	// each issue in turn than by gathering all that have them.
	arg.Probe = known && arg.AfterID == 0 && (int64(arg.Skip)+int64(arg.PageSize))*100 <= summary.total
	rows, err := s.Queries.SearchIssues(ctx, arg)
	if err != nil || len(rows) == 0 {
		return rows, err
	}
	if !known {
		summary = searchSummary{rows[0].Total, rows[0].Facets}
		s.searches.put(question, summary, summary.total)
	}
	for i := range rows {
		rows[i].Total = max(summary.total, int64(arg.Skip)+int64(len(rows)))
	}
	rows[0].Facets = summary.facets
	return rows, nil
}

// CountIssues counts the issues by queue and provider. With many, the counts may
// be a few seconds old. The rows are shared: do not change them.
func (s *Store) CountIssues(ctx context.Context, arg CountIssuesParams) ([]CountIssuesRow, error) {
	if rows, known := s.counts.get(arg); known {
		return rows, nil
	}
	rows, err := s.Queries.CountIssues(ctx, arg)
	var issues int64
	for _, row := range rows {
		issues += row.Issues
	}
	s.counts.put(arg, rows, issues)
	return rows, err
}
