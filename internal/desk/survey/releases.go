package survey

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Releases returns the provider's releases in no order, and how many bugs each version has.
func (s Scope) Releases(ctx context.Context) ([]store.Release, map[string]int64, error) {
	inv, err := s.load(ctx, store.SurveyBugsParams{Most: 1})
	if err != nil {
		return nil, nil, err
	}
	bugs, err := s.bugsByVersion(ctx)
	return slices.Collect(maps.Values(inv.releases)), bugs, err
}

func (s Scope) bugsByVersion(ctx context.Context) (map[string]int64, error) {
	counts, err := s.Store.SurveyAffected(ctx, store.SurveyAffectedParams{Provider: s.Provider, Private: s.Private})
	if err != nil {
		return nil, fmt.Errorf("counting the bugs of %s: %w", s.Provider, err)
	}
	bugs := map[string]int64{}
	for _, c := range counts {
		bugs[c.Version] = c.Bugs
	}
	return bugs, nil
}
