package triage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// maxViews is how many the side bar has room for.
const maxViews = 20

// SaveView keeps a search under a name, for everybody who is signed in. The same name again replaces it.
func SaveView(ctx context.Context, s *store.Store, name, query string) error {
	name, query = strings.Join(strings.Fields(thread.Clean(name)), " "), strings.TrimSpace(thread.Clean(query))
	if name == "" || len([]rune(name)) > maxName || query == "" {
		return Refuse("A view needs a search, and a name of up to %d characters.", maxName)
	}
	if _, err := parseQuery(query); err != nil {
		return err
	}
	views, err := s.SavedViews(ctx)
	if len(views) >= maxViews && !slices.ContainsFunc(views, func(v store.SavedView) bool { return v.Name == name }) {
		return Refuse("There are %d views, which is the limit. Delete one first.", maxViews)
	}
	if err == nil {
		err = s.SaveView(ctx, store.SaveViewParams{Name: name, Query: query})
	}
	if err != nil {
		return fmt.Errorf("saving the view: %w", err)
	}
	return nil
}

// DeleteView deletes a view. One that does not exist is store.ErrNotFound.
func DeleteView(ctx context.Context, s *store.Store, name string) error {
	deleted, err := s.DeleteView(ctx, thread.Clean(name))
	if err == nil && deleted == 0 {
		err = store.ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("deleting the view: %w", err)
	}
	return nil
}
