package githubsync

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Check asks GitHub whether a repository is still public. Every repository that GitHub has named
// gets this check regularly, whether it is synced or not, because a webhook may be missing.
func (f *Syncer) Check(ctx context.Context, repositoryID int64) error {
	repository, err := f.Store.GetRepository(ctx, repositoryID)
	if err != nil {
		return err
	}
	found, err := f.lookUp(ctx, repository)
	if err != nil {
		return err
	}
	return f.write(ctx, func(tx *store.Tx) error {
		return tx.SetRepositoryPrivacy(ctx, store.SetRepositoryPrivacyParams{ID: repository.ID, Private: found.Private})
	})
}

// lookUp returns GitHub's description of a repository. If GitHub no longer shows it to us, it becomes private.
func (f *Syncer) lookUp(ctx context.Context, repository store.Repository) (github.Repository, error) {
	found, err := f.GitHub.Repository(ctx, repository.Name)
	if id := repository.GithubID; err == nil && id != nil && *id != found.ID {
		err = fmt.Errorf("%w: the name %s now belongs to another repository, so add the one that you mean by its present name",
			github.ErrNotFound, repository.Name)
	}
	if github.IsOutOfReach(err) {
		err = errors.Join(err, f.write(ctx, func(tx *store.Tx) error { return tx.MakeRepositoryPrivate(ctx, repository.ID) }))
	}
	return found, err
}

// startChecks queues the checks that are due. A repository that GitHub has not called public for a day becomes private.
func startChecks(ctx context.Context, tx *store.Tx) error {
	due, err := tx.TakeDueChecks(ctx)
	for i := 0; err == nil && i < len(due); i++ {
		err = tx.Enqueue(ctx, store.CheckArgs{RepositoryID: due[i]}, nil)
	}
	if err != nil {
		return err
	}
	return tx.HideUnconfirmedRepositories(ctx)
}
