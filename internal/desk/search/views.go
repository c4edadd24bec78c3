package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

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
	if _, err := parseQuery(query, "me"); err != nil {
		return err
	}
	views, err := x.store.SavedViews(ctx)
	if len(views) >= maxViews && !slices.ContainsFunc(views, func(v store.SavedView) bool { return v.Name == name }) {
		return triage.Refuse("There are %d views, which is the limit. Delete one first.", maxViews)
	}
	return cmp.Or(err, x.store.SaveView(ctx, store.SaveViewParams{Name: name, Query: query}))
}

// AddView is SaveView for a person, who does not know that the name is taken.
func (x Index) AddView(ctx context.Context, name, query string) error {
	views, err := x.store.SavedViews(ctx)
	for _, view := range views {
		if strings.EqualFold(view.Name, strings.Join(strings.Fields(thread.Clean(name)), " ")) {
			return triage.Refuse("The view %q exists, and searches for %q. Choose another name, or delete that view first.", view.Name, view.Query)
		}
	}
	if err != nil {
		return err
	}
	return x.SaveView(ctx, name, query)
}

// DeleteView deletes a view. One that does not exist is store.ErrNotFound.
func (x Index) DeleteView(ctx context.Context, name string) error {
	deleted, err := x.store.DeleteView(ctx, thread.Clean(name))
	if err == nil && deleted == 0 {
		return store.ErrNotFound
	}
	return err
}
