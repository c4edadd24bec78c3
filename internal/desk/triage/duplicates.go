package triage

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// settleDuplicates keeps every duplicate pointing at an issue that is none itself. It returns the issue that the named one stands
// for, and the subjects' own duplicates, which move on with them.
func settleDuplicates(ctx context.Context, tx *store.Tx, subjects []Subject, named Subject) (*Subject, []Subject, error) {
	if err := tx.Serialize(ctx, "duplicates"); err != nil {
		return nil, nil, err
	}
	chosen := func(s Subject) bool {
		return slices.ContainsFunc(subjects, func(subject Subject) bool { return subject.Issue.ID == s.Issue.ID })
	}
	original, err := open(ctx, tx.Queries, named.Issue.ID, workflow.Admins)
	for hops := 0; err == nil && original.Bug.DuplicateOf != nil && hops < maxHops && !chosen(original); hops++ {
		original, err = open(ctx, tx.Queries, *original.Bug.DuplicateOf, workflow.Admins)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case chosen(named):
		return nil, nil, Refuse("An issue cannot be a duplicate of itself.")
	case chosen(original) || original.Bug.Ruling == workflow.Duplicate:
		return nil, nil, Refuse("That one, %s, is a duplicate itself. Put it back in its queue first.", named.Name())
	}
	var followers []Subject
	for _, subject := range subjects {
		if !subject.mayRepeat(original) {
			return nil, nil, Refuse("Duplicates cannot reach into or out of a private repository, or lead from a public issue to one that is not.")
		}
		rows, err := tx.DuplicatesOfIssue(ctx, store.DuplicatesOfIssueParams{IssueID: subject.Issue.ID, Audience: workflow.Admins})
		for i := 0; i < len(rows) && err == nil; i++ {
			var follower Subject
			if follower, err = open(ctx, tx.Queries, rows[i].ID, workflow.Admins); !chosen(follower) && follower.mayRepeat(original) {
				followers = append(followers, follower)
			}
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return &original, followers, nil
}

// mayRepeat keeps a public page from pointing at a private one, and the other way round.
func (s Subject) mayRepeat(original Subject) bool {
	return s.MayShow(original) && (!s.Repository.Private || s.Repository.ID == original.Repository.ID)
}

// maxHops bounds a chain of duplicates, which privacy can leave standing.
const maxHops = 5

// Upheld returns the issue whose verdicts answer for this one: that which it repeats, since only that is kept up to date, or itself.
func (s Subject) Upheld(ctx context.Context) (Subject, error) {
	for hops := 0; s.Bug.DuplicateOf != nil && hops < maxHops; hops++ {
		original, err := Open(ctx, s.store, *s.Bug.DuplicateOf, workflow.Admins)
		if err != nil || original.Bug.Provider != s.Bug.Provider || !s.MayShow(original) {
			return s, err // The original is about another provider, or is more private than this issue.
		}
		s = original
	}
	return s, nil
}
