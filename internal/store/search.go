package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/workflow"
)

// fewIssues is how many are quicker to look up by their ids than to search for again.
const fewIssues = 1000

// Search asks for one page of issues.
type Search struct {
	Filter
	// Conditions narrow the filter further.
	Conditions []Condition
	// Sort is rank, newest, changed or reactions.
	Sort       string
	Skip, Size int32
	// AfterID and AfterWeight are those of the issue that the page follows, if it follows one.
	AfterID     int64
	AfterWeight float64
	// Facets names those to count however many issues match. CheapFacets adds the others, if few do.
	Facets      []string
	CheapFacets bool
}

// Found is a page of issues, and what is true of all that match.
type Found struct {
	Rows  []Listed
	Total int64
	// Facets has an entry for each that was counted, with its commonest values.
	Facets map[string][]Facet
}

// Listed is an issue in a list, with the value that it is sorted by.
type Listed struct {
	ListedIssuesRow
	Weight float64
}

// Facet counts the issues of a search that the qualifier Name:Value would leave.
type Facet struct {
	Name, Value string
	Count       int64
}

// FacetNames lists the facets. That of resource counts each issue's first, as Filter.About finds it.
func FacetNames() []string { return []string{"symptom", "status", "resource"} }

// Search finds a page of issues. Its order and all its counts are exact and current.
func (q *Queries) Search(ctx context.Context, search Search) (found Found, err error) {
	m, err := q.match(ctx, search.Filter, search.Conditions)
	if err == nil {
		found.Total, err = m.count(ctx)
	}
	if err != nil {
		return Found{}, fmt.Errorf("counting the matches: %w", err)
	}
	if found.Total == 0 {
		return found, nil
	}
	places, err := m.page(ctx, search, found.Total)
	if err == nil {
		found.Rows, err = q.listed(ctx, places, search.Audience)
	}
	if err != nil {
		return Found{}, fmt.Errorf("finding the page: %w", err)
	}
	if search.CheapFacets && found.Total <= fewIssues {
		search.Facets = FacetNames()
	}
	found.Facets, err = m.facets(ctx, search.Facets)
	return found, err
}

// Facets is Search with nothing found but the facets that it names.
func (q *Queries) Facets(ctx context.Context, search Search) (found Found, err error) {
	m, err := q.match(ctx, search.Filter, search.Conditions)
	if err != nil {
		return Found{}, fmt.Errorf("finding the matches: %w", err)
	}
	found.Facets, err = m.facets(ctx, search.Facets)
	return found, err
}

func (q *Queries) listed(ctx context.Context, places []place, audience workflow.Audience) (all []Listed, err error) {
	arg := ListedIssuesParams{Audience: audience}
	for _, p := range places {
		arg.Ids = append(arg.Ids, p.ID)
	}
	rows, err := q.ListedIssues(ctx, arg)
	for _, p := range places {
		if at := slices.IndexFunc(rows, func(row ListedIssuesRow) bool { return row.ID == p.ID }); at >= 0 {
			all = append(all, Listed{rows[at], p.Weight})
		}
	}
	return all, err
}

// Standing returns the listed bug with only its outcome, strip and fix status.
func (r ListedIssuesRow) Standing() Bug {
	return Bug{
		Outcome: r.Outcome, Strip: r.Strip, FixStatus: r.FixStatus, FixedIn: r.FixedIn, FixedExactly: r.FixedExactly, ClaimedIn: r.ClaimedIn,
	}
}
