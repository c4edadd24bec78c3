package githubsync

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Check asks GitHub whether a repository is still public, and its linked files are still there. Every
// repository that GitHub has named gets this check, unless a sync has just done the same.
func (f *Syncer) Check(ctx context.Context, repositoryID int64) error {
	repository, err := f.Store.GetRepository(ctx, repositoryID)
	if err != nil {
		return err
	}
	found, err := f.lookUp(ctx, repository)
	if err != nil {
		return err
	}
	err = f.write(ctx, func(tx *store.Tx) error {
		return tx.SetRepositoryPrivacy(ctx, store.SetRepositoryPrivacyParams{ID: repository.ID, Private: found.Private})
	})
	return errors.Join(err, f.refetchFiles(ctx, repository.ID, time.Now().Add(-24*time.Hour)))
}

// maxRefetches bounds how many linked files one check or sync downloads again.
const maxRefetches = 50

// refetchFiles downloads again the linked files that were fetched before a time. GitHub sends
// no delivery when a gist or an attachment is edited or deleted.
func (f *Syncer) refetchFiles(ctx context.Context, repositoryID int64, before time.Time) error {
	files, err := f.Store.OldestLinkedFiles(ctx, store.OldestLinkedFilesParams{RepositoryID: repositoryID, Before: before, Most: maxRefetches})
	for _, file := range files {
		text, failure := f.GitHub.Linked(ctx, file.URL)
		if failure != nil && !errors.Is(failure, github.ErrUnusable) {
			slog.Warn("a linked file could not be fetched again", "error", failure)
			text = file.Text
		}
		err = errors.Join(err, f.write(ctx, func(tx *store.Tx) error {
			err := tx.SaveLinkedFile(ctx, store.SaveLinkedFileParams{IssueID: file.IssueID, URL: file.URL, Text: text})
			if err != nil || text == file.Text {
				return err
			}
			return errors.Join(tx.MarkIssueUnread(ctx, file.IssueID), readLater(ctx, tx, []int64{file.IssueID}, true))
		}))
	}
	return err
}

// refetchFiles takes the linked files that are a day old, or in a full sync any.
func (s *syncRun) refetchFiles(ctx context.Context) error {
	before := time.Now().Add(-24 * time.Hour)
	if s.full() {
		before = *s.row.FullBeganAt
	}
	return s.Syncer.refetchFiles(ctx, s.repository.ID, before)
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
