package triage

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// maxHops bounds a chain of duplicates.
const maxHops = 5

// InVersion answers "is it fixed in my version?".
func (s Subject) InVersion(ctx context.Context, release string) (fix.Answer, error) {
	release, err := parseVersion(release)
	if err != nil {
		return fix.Answer{}, err
	}
	// The issue that a duplicate repeats is the one that is kept up to date.
	for seen := 0; s.Bug.DuplicateOf != nil && seen < maxHops; seen++ {
		original, err := Open(ctx, s.store, *s.Bug.DuplicateOf, workflow.Admins)
		if err != nil {
			return fix.Answer{}, err
		}
		if original.Bug.Provider != s.Bug.Provider || !s.MayShow(original) {
			break // its versions are another product's, or not for these eyes
		}
		s = original
	}
	known, err := work.Known(ctx, s.store.Queries, s.Bug)
	return fix.In(known, release), err
}
