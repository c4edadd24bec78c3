package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

// RepositoryOf returns an issue's repository. A saved thread that names none
// gets one with the default settings.
func (q *Queries) RepositoryOf(ctx context.Context, issue Issue) (Repository, error) {
	if issue.RepositoryID == nil {
		return Repository{Engine: record.Tofu}, nil
	}
	repository, err := q.GetRepository(ctx, *issue.RepositoryID)
	if err != nil {
		return Repository{}, fmt.Errorf("loading the repository of issue %d: %w", issue.ID, err)
	}
	return repository, nil
}

// Floor returns the oldest version that is run unasked, or "" for no limit. Unless
// it is set, that of a repository on GitHub is the start of the major version
// before the newest build's.
func (r Repository) Floor(builds []string) string {
	major := 0
	for _, v := range builds {
		if !version.IsPrerelease(v) {
			major = max(major, version.Major(v))
		}
	}
	if r.VersionFloor != "" || r.GithubID == nil || major < 2 {
		return r.VersionFloor
	}
	return fmt.Sprintf("%d.0.0", major-1)
}

// Association corrects GitHub's author_association, which hides the members whose membership is private.
func (r Repository) Association(login, association string) string {
	if slices.Contains(r.Maintainers, login) && association != "OWNER" && association != "MEMBER" {
		return "COLLABORATOR"
	}
	return association
}

// RevertedPulls returns the pull requests that a merged one reverts. A revert that was itself reverted does not count.
func (q *Queries) RevertedPulls(ctx context.Context, repositoryID int64) (reverted []int32, err error) {
	newestFirst, err := q.MergedReverts(ctx, repositoryID)
	for _, pull := range newestFirst {
		if !slices.Contains(reverted, pull.Number) {
			reverted = append(reverted, pull.Reverts...)
		}
	}
	return reverted, err
}
