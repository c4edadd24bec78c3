package githubsync

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// fetchTimeout bounds how long a slow GitHub keeps a report off the pages.
const fetchTimeout = 20 * time.Second

// readLater queues the reading of issues. A large batch goes after all deliveries, and so does what is not urgent:
// an issue that gets many comments in a burst is then read once.
func readLater(ctx context.Context, tx *store.Tx, issueIDs []int64, urgent bool) error {
	const perJob = 100
	opts := &river.InsertOpts{Priority: 1}
	if len(issueIDs) > perJob || !urgent {
		opts.Priority = 3
	}
	for ids := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(issueIDs))), perJob) {
		if err := tx.Enqueue(ctx, store.ReadArgs{IssueIDs: ids}, opts); err != nil {
			return err
		}
	}
	return nil
}

// Read derives the facts and claims of those of the issues that are unread, and
// queues the work that they call for. One that fails keeps no other waiting.
func (f *Syncer) Read(ctx context.Context, issueIDs ...int64) error {
	var first error
	for _, id := range issueIDs {
		if err := f.readIssue(ctx, id, false); err != nil && first == nil {
			first = err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return first
}

// ReadWhole reads an issue with all that it links, as a run needs it.
func (f *Syncer) ReadWhole(ctx context.Context, issueID int64) error {
	return f.readIssue(ctx, issueID, true)
}

func (f *Syncer) readIssue(ctx context.Context, id int64, whole bool) error {
	issue, err := f.Store.GetIssue(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !issue.Unread && !whole {
		return nil
	}
	if err != nil {
		return fmt.Errorf("loading issue %d: %w", id, err)
	}
	// Each link costs a request, so an old issue's links are fetched only when it is run.
	var fetchErr error
	if issue.GithubID != nil && (whole || issue.PromptedBy != "" && !issue.Closed) {
		fetchErr = panics.Catch(func() error { return f.fetchMissing(ctx, issue) })
	}
	err = f.Store.InTx(ctx, func(tx *store.Tx) error {
		issue, err := tx.LockIssue(ctx, id)
		if err != nil {
			return err
		}
		if stored, err := f.read(ctx, tx, issue); err != nil || fetchErr != nil || stored.Unreadable {
			return err // It stays unread, so that the next sync tries again.
		}
		return tx.SetIssueUnread(ctx, store.SetIssueUnreadParams{ID: id})
	})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("reading #%d: %w", issue.Number, err)
	}
	return fetchErr
}

func (f *Syncer) read(ctx context.Context, tx *store.Tx, issue store.Issue) (ingest.Stored, error) {
	// Refresh meets the same panic in the thread, and shows it on the bug.
	if err := panics.Catch(func() error { return f.readAround(ctx, tx, issue) }); err != nil && !errors.Is(err, panics.ErrCaught) {
		return ingest.Stored{}, err
	}
	if issue.PromptedBy == "" || issue.Closed || thread.IsOurs(issue.Body) {
		return ingest.Refresh(ctx, tx, issue.ID, ingest.Options{Hold: true, Priority: workflow.ForRelease})
	}
	stored, err := ingest.Refresh(ctx, tx, issue.ID, ingest.Options{Priority: workflow.ForNewReport})
	if err != nil || !stored.Queued {
		return stored, err
	}
	return stored, takeTurn(ctx, tx, stored, issue.PromptedBy)
}

// readAround brings up to date what the thread leads to: its linked files, and the claims in GitHub's records.
func (f *Syncer) readAround(ctx context.Context, tx *store.Tx, issue store.Issue) error {
	repository, t, err := threadOf(ctx, tx.Queries, issue)
	if err != nil {
		return err
	}
	if issue.BugID != nil {
		if err := tx.KeepLinkedFiles(ctx, store.KeepLinkedFilesParams{IssueID: issue.ID, Urls: f.GitHub.Links(t)}); err != nil {
			return err
		}
	}
	claims, err := trackerClaims(ctx, tx, repository, issue, claim.Read(t))
	if err != nil || issue.BugID == nil && len(claims) == 0 {
		return err
	}
	return tx.SetClaims(ctx, issue.ID, fromTracker, claims)
}

// threadOf returns what people wrote, without the files that it links: a link in
// one of those is not followed.
func threadOf(ctx context.Context, q *store.Queries, issue store.Issue) (store.Repository, thread.Thread, error) {
	repository, err := q.RepositoryOf(ctx, issue)
	if err != nil {
		return repository, thread.Thread{}, err
	}
	t, err := q.Posts(ctx, issue, repository)
	return repository, t, err
}

// fetchMissing gets the comments that came before the issue was known, and the linked files.
func (f *Syncer) fetchMissing(ctx context.Context, issue store.Issue) error {
	fetchCtx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	repository, t, err := threadOf(ctx, f.Store.Queries, issue)
	if err != nil {
		return err
	}
	comments, err := f.Store.CommentIDs(ctx, issue.ID)
	if err != nil {
		return err
	}
	if issue.CommentCount < 0 || int(issue.CommentCount) > len(comments) {
		if err := f.refetchComments(fetchCtx, repository, issue.ID, issue.Number, time.Now()); err != nil {
			slog.Warn("an issue is read without some of its comments", "error", err)
		} else if _, t, err = threadOf(ctx, f.Store.Queries, issue); err != nil {
			return err
		}
	}
	have, err := f.Store.LinkedFiles(ctx, issue.ID)
	if err != nil {
		return err
	}
	var failures []error
	for _, link := range f.GitHub.Links(t) {
		if slices.ContainsFunc(have, func(file store.LinkedFilesRow) bool { return file.URL == link }) {
			continue
		}
		text, err := f.GitHub.Linked(fetchCtx, link)
		if errors.Is(err, github.ErrUnusable) {
			slog.Info("a linked file is not read", "error", err)
		} else if err != nil {
			failures = append(failures, err)
			continue
		}
		failures = append(failures, f.Store.SaveLinkedFile(ctx, store.SaveLinkedFileParams{IssueID: issue.ID, URL: link, Text: text}))
	}
	return errors.Join(failures...)
}
