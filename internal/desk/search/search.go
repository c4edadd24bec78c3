// Package search finds issues, counts them, and follows their changes. It shows each reader only what they may see.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	// PageSize is how many issues a page of results holds.
	PageSize = 50
	maxPage  = 1 << 20
)

// Index is a desk's issues as one reader may see them.
type Index struct {
	store    *store.Store
	audience workflow.Audience
	// reader is the name that assignee:me stands for.
	reader string
}

// For returns the index for a reader.
func For(s *store.Store, audience workflow.Audience, reader string) Index {
	return Index{s, audience, reader}
}

// Search is a request for one page of issues.
type Search struct {
	// Query holds words and qualifiers, as in `is:open symptom:crash keepers`.
	Query string
	// Sort is one of Sorts. Empty is the first.
	Sort string
	// Page counts from 1.
	Page int
	// Size is PageSize unless it is set. AfterID and AfterWeight are those of the row that the page follows.
	Size        int32
	AfterID     int64
	AfterWeight float64
	// Since is where is:changed starts.
	Since time.Time
	// Facet is one of store.FacetNames, to count however many issues match. CheapFacets counts all, if few do.
	Facet       string
	CheapFacets bool
	// OnlyFacet finds no issues and no total.
	OnlyFacet bool
}

// Sorts lists the orders of results.
func Sorts() []string { return []string{"rank", "newest", "changed", "reactions"} }

// Find returns a page of issues.
func (x Index) Find(ctx context.Context, search Search) (store.Found, error) {
	q, err := parseQuery(search.Query, x.reader)
	if err != nil {
		return store.Found{}, err
	}
	if search.Sort = cmp.Or(search.Sort, Sorts()[0]); !slices.Contains(Sorts(), search.Sort) {
		return store.Found{}, triage.Refuse("There is no order %.40q. Sort by %s.", search.Sort, strings.Join(Sorts(), ", "))
	}
	q.Since, q.Audience = search.Since, x.audience
	request := store.Search{
		Filter: q.Filter, Conditions: q.conditions,
		Sort: search.Sort, Skip: int32(min(max(search.Page, 1), maxPage)-1) * PageSize, Size: cmp.Or(search.Size, PageSize),
		AfterID: search.AfterID, AfterWeight: search.AfterWeight, CheapFacets: search.CheapFacets,
	}
	if slices.Contains(store.FacetNames(), search.Facet) {
		request.Facets = []string{search.Facet}
	}
	if search.OnlyFacet {
		return x.store.Facets(ctx, request)
	}
	return x.store.Search(ctx, request)
}

// FacetNames lists what a list's menus count by.
var FacetNames = store.FacetNames
