// Package search finds issues, counts them, and follows their changes. It shows each reader only what they may see.
package search

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const (
	// PageSize is how many issues a page of results holds.
	PageSize = 50
	maxQuery = 1000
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
}

// Sorts lists the orders of results.
func Sorts() []string { return []string{"rank", "newest", "changed", "reactions"} }

// Qualifier is a name that narrows a search, as in name:value.
type Qualifier struct {
	Name, Example string
	// Values lists all that it takes, where that is a closed set.
	Values []string
	field  func(*store.Filter) *string
}

// Qualifiers lists every qualifier.
func Qualifiers() []Qualifier {
	return []Qualifier{
		{
			"is", "open", []string{"open", "closed", "accepted", "snoozed", "duplicate", "changed"},
			func(f *store.Filter) *string { return &f.Mark },
		},
		{"assignee", "me", nil, func(f *store.Filter) *string { return &f.Assignee }},
		{"resource", "azurerm_key_vault", nil, func(f *store.Filter) *string { return &f.Resource }},
		{"affects", "3.74.0", nil, func(f *store.Filter) *string { return &f.Affects }},
		{"symptom", "crash", names(scenario.Kinds()...), func(f *store.Filter) *string { return &f.Symptom }},
		{"outcome", "reproduced", names(verdict.Reproduced, verdict.NotReproduced, verdict.Inconclusive, verdict.NeedsInfo,
			verdict.NeedsAssertion, verdict.NotABugReport), func(f *store.Filter) *string { return &f.Outcome }},
		{"status", "fix_verified", names(fix.Statuses()...), func(f *store.Filter) *string { return &f.Status }},
		{"queue", "needs_info", names(workflow.Queues()...), func(f *store.Filter) *string { return &f.Queue }},
		{"job", "failed", names(workflow.Queued, workflow.Running, workflow.Failed), func(f *store.Filter) *string { return &f.Work }},
		{"provider", "random", nil, func(f *store.Filter) *string { return &f.Provider }},
		{"repo", "owner/name", nil, func(f *store.Filter) *string { return &f.Repository }},
		{"label", `"good first issue"`, nil, func(f *store.Filter) *string { return &f.Label }},
		{"author", "login", nil, func(f *store.Filter) *string { return &f.Author }},
	}
}

func names[T ~string](values ...T) []string {
	var all []string
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

// Find returns a page of issues.
func (x Index) Find(ctx context.Context, search Search) (store.Found, error) {
	f, err := parseQuery(search.Query)
	if err != nil {
		return store.Found{}, err
	}
	if search.Sort = cmp.Or(search.Sort, Sorts()[0]); !slices.Contains(Sorts(), search.Sort) {
		return store.Found{}, triage.Refuse("There is no order %.40q. Sort by %s.", search.Sort, strings.Join(Sorts(), ", "))
	}
	if f.Assignee == "me" || f.Assignee == "@me" {
		f.Assignee = strings.ToLower(x.reader)
		if f.Assignee == "" {
			return store.Found{}, triage.Refuse("assignee:me needs sign-in.")
		}
	}
	f.Since, f.Audience = search.Since, x.audience
	request := store.Search{
		Filter: f, Sort: search.Sort, Skip: int32(min(max(search.Page, 1), maxPage)-1) * PageSize, Size: cmp.Or(search.Size, PageSize),
		AfterID: search.AfterID, AfterWeight: search.AfterWeight, CheapFacets: search.CheapFacets,
	}
	if slices.Contains(store.FacetNames(), search.Facet) {
		request.Facets = []string{search.Facet}
	}
	return x.store.Search(ctx, request)
}

var (
	term = regexp.MustCompile(`(?:[^\s"]|"[^"]*"?)+`)
	// A pasted "Error: …", URL, ARN or "main.tf:12" is text, and no qualifier.
	qualified = regexp.MustCompile(`^(-?[a-z]+):("[^"]*"?|[^/:"][^:]*)$`)
	numbered  = regexp.MustCompile(`^#(\d{1,9})$`)
)

func parseQuery(query string) (store.Filter, error) {
	var f store.Filter
	if len(query) > maxQuery {
		return f, triage.Refuse("The search is longer than the limit of %d characters.", maxQuery)
	}
	var words []string
	for _, text := range term.FindAllString(strings.ToLower(thread.Clean(query)), -1) {
		if m := numbered.FindStringSubmatch(text); m != nil {
			number, _ := strconv.ParseInt(m[1], 10, 32)
			f.Number = int32(number)
		} else if m := qualified.FindStringSubmatch(text); m == nil {
			words = append(words, text)
		} else if err := qualify(&f, m[1], strings.Trim(m[2], `"`)); err != nil {
			return f, err
		}
	}
	f.Words = store.WordsQuery(strings.Join(words, " "))
	return f, nil
}

func qualify(f *store.Filter, name, value string) (err error) {
	var known []string
	for _, q := range Qualifiers() {
		if known = append(known, q.Name); q.Name != name {
			continue
		}
		if name == "affects" {
			if value, err = version.Parse(value); err != nil {
				return triage.Refuse("affects: takes a version, and %v.", err)
			}
		}
		if q.Values != nil {
			if value = strings.NewReplacer("-", "_", " ", "_").Replace(value); !slices.Contains(q.Values, value) {
				return triage.Refuse("%s: does not take %q. It takes %s.", name, value, strings.Join(q.Values, ", "))
			}
		}
		field := q.field(f)
		if name == "is" && (value == "open" || value == "closed") { // These can be combined with any other value of is:.
			field = &f.State
		}
		if *field != "" && *field != value {
			return triage.Refuse("%s: is given twice, as %q and %q. Keep one.", name, *field, value)
		}
		*field = value
		return nil
	}
	return triage.Refuse("There is no qualifier %s:. There are %s. To search for the text itself, put it in quotes.",
		name, strings.Join(known, ", "))
}

// FacetNames lists what a list's menus count by.
var FacetNames = store.FacetNames

// maxViews is how many the side bar has room for.
const maxViews = 20

const maxName = 60

// Views returns the saved searches, which are the whole desk's.
func (x Index) Views(ctx context.Context) ([]store.SavedView, error) { return x.store.SavedViews(ctx) }

// SaveView keeps a search under a name, for everybody who is signed in. The same name again replaces it.
func (x Index) SaveView(ctx context.Context, name, query string) error {
	name, query = strings.Join(strings.Fields(thread.Clean(name)), " "), strings.TrimSpace(thread.Clean(query))
	if name == "" || len([]rune(name)) > maxName || query == "" {
		return triage.Refuse("A view needs a search, and a name of up to %d characters.", maxName)
	}
	if _, err := parseQuery(query); err != nil {
		return err
	}
	views, err := x.store.SavedViews(ctx)
	if len(views) >= maxViews && !slices.ContainsFunc(views, func(v store.SavedView) bool { return v.Name == name }) {
		return triage.Refuse("There are %d views, which is the limit. Delete one first.", maxViews)
	}
	return cmp.Or(err, x.store.SaveView(ctx, store.SaveViewParams{Name: name, Query: query}))
}

// DeleteView deletes a view. One that does not exist is store.ErrNotFound.
func (x Index) DeleteView(ctx context.Context, name string) error {
	deleted, err := x.store.DeleteView(ctx, thread.Clean(name))
	if err == nil && deleted == 0 {
		return store.ErrNotFound
	}
	return err
}
