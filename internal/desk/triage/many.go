package triage

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
)

// OpenAll returns, by id, those of the issues that Open would.
func OpenAll(ctx context.Context, s *store.Store, issueIDs []int64, private bool) (map[int64]*Subject, error) {
	rows, err := s.IssuesWithBugs(ctx, issueIDs)
	if err != nil {
		return nil, fmt.Errorf("loading %d issues: %w", len(issueIDs), err)
	}
	subjects, repositories := map[int64]*Subject{}, map[int64]store.Repository{}
	for _, row := range rows {
		var id int64
		if row.Issue.RepositoryID != nil {
			id = *row.Issue.RepositoryID
		}
		if _, loaded := repositories[id]; !loaded {
			if repositories[id], err = s.RepositoryOf(ctx, row.Issue); err != nil {
				return nil, err
			}
		}
		if private || !repositories[id].Private {
			subjects[row.Issue.ID] = &Subject{Issue: row.Issue, Repository: repositories[id], Bug: row.Bug}
		}
	}
	return subjects, nil
}
