package store

import (
	"context"
	"fmt"
)

// fewIssues is how many matches get their facets unasked.
const fewIssues = 1000

// The ways in which the query SearchIssues finds its page.
const (
	gather     = "gather"
	fromTop    = "from_top"
	fromBottom = "from_bottom"
)

// SearchIssues returns a page of issues, each with the total of all that match. The
// first has their facets, if they are few or at most arg.FacetsUpTo. It sets arg.Way itself.
func (s *Store) SearchIssues(ctx context.Context, arg SearchIssuesParams) ([]SearchIssuesRow, error) {
	arg.Way, arg.FacetsUpTo = gather, max(arg.FacetsUpTo, fewIssues)
	filter, ok := arg.tallied()
	if !ok {
		return s.Queries.SearchIssues(ctx, arg)
	}
	total, err := s.TallyIssues(ctx, filter)
	if err != nil {
		return nil, fmt.Errorf("counting the matches: %w", err)
	}
	if total <= arg.FacetsUpTo {
		return s.Queries.SearchIssues(ctx, arg)
	}
	rows, err := s.Queries.SearchIssues(ctx, arg.fromNearerEnd(total))
	for i := range rows {
		rows[i].Total = total
	}
	return rows, err
}

// tallied reports whether the tallies know the total: they do if the search has no filter but theirs.
func (arg SearchIssuesParams) tallied() (TallyIssuesParams, bool) {
	bare := SearchIssuesParams{
		Private: arg.Private, Queue: arg.Queue, Assignee: arg.Assignee, State: arg.State, Provider: arg.Provider,
		// These are no filters. Since is one only with a Mark.
		Sort: arg.Sort, Skip: arg.Skip, PageSize: arg.PageSize, AfterID: arg.AfterID, AfterWeight: arg.AfterWeight,
		Way: arg.Way, FacetsUpTo: arg.FacetsUpTo, Since: arg.Since,
	}
	return TallyIssuesParams{Private: arg.Private, Queue: arg.Queue, Assignee: arg.Assignee, State: arg.State, Provider: arg.Provider}, arg == bare
}

// fromNearerEnd makes the last page as quick as the first.
func (arg SearchIssuesParams) fromNearerEnd(total int64) SearchIssuesParams {
	arg.Way = fromTop
	if rest := total - int64(arg.Skip); arg.AfterID == 0 && rest < int64(arg.Skip) {
		left := int32(max(rest, 0)) // the rows from this page on
		arg.Way, arg.Skip, arg.PageSize = fromBottom, max(left-arg.PageSize, 0), min(arg.PageSize, left)
	}
	return arg
}
