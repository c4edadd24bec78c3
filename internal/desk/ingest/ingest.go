// Package ingest stores threads, reads them, and queues the work that follows.
package ingest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// Options are the choices for one thread. The zero value reproduces it at once.
type Options struct {
	// Provider overrides what the repository and the thread say.
	Provider string
	// Assertion makes the symptom a wrong value with this condition.
	Assertion string
	// Pinned versions are run instead of a bisection.
	Pinned []string
	Sample bool
	// Public lets visitors see the thread. Without it only admins do, since nothing says where a saved file came from.
	Public bool
	// Fetched marks a thread that was just read from GitHub. It is as public as its repository.
	Fetched bool
	// Poster keeps a report apart from the same text by anybody else.
	Poster string
	// Hold queues nothing for a bug that has never been queued, as in a backfill.
	Hold     bool
	Priority workflow.Priority
}

// Stored says what became of a thread.
type Stored struct {
	IssueID, BugID int64
	// New marks an issue that was read for the first time.
	New bool
	// Queued is false where no fact changed, or there is nothing to run.
	Queued bool
	// Synced marks a saved copy that was left aside, as GitHub keeps its issue up to date.
	Synced bool
	// Unreadable marks a thread that is stored, but panics a reader. Its bug says so.
	Unreadable bool
}

// Import stores a saved thread. The same issue again is updated in place.
func Import(ctx context.Context, s *store.Store, t thread.Thread, o Options) (stored Stored, err error) {
	err = s.InTx(ctx, func(tx *store.Tx) error {
		issue, err := findOrCreate(ctx, tx, t, o)
		if err != nil {
			return fmt.Errorf("storing the issue: %w", err)
		}
		if issue.GithubID != nil && issue.BugID != nil {
			stored = Stored{IssueID: issue.ID, BugID: *issue.BugID, Synced: true}
			return nil
		}
		isPublic := (o.Public || o.Sample) && !t.Private || o.Fetched || o.Poster != ""
		if err := tx.RestrictIssue(ctx, store.RestrictIssueParams{ID: issue.ID, Restricted: !isPublic}); err != nil {
			return err
		}
		if err := tx.SetThread(ctx, issue.ID, t); err != nil {
			return err
		}
		stored, err = Refresh(ctx, tx, issue.ID, o)
		return err
	})
	return stored, err
}

// findOrCreate knows an issue by its repository and number, or else by its title
// and body, so that a later copy with more comments is the same issue.
func findOrCreate(ctx context.Context, tx *store.Tx, t thread.Thread, o Options) (store.Issue, error) {
	var row store.CreateIssueParams
	if t.Number > 0 && t.Number <= math.MaxInt32 {
		row.Number = int32(t.Number)
	}
	if t.Repository != "" && row.Number > 0 {
		// This also locks the repository's row, so two imports of one issue take turns.
		repository, err := tx.EnsureRepository(ctx, t.Repository)
		if err == nil && o.Fetched {
			err = tx.SetRepositoryPrivacy(ctx, store.SetRepositoryPrivacyParams{ID: repository.ID, Private: t.Private})
		}
		if err != nil {
			return store.Issue{}, err
		}
		row.RepositoryID = &repository.ID
	} else {
		text := strings.Join(strings.Fields(o.Poster+"\n"+t.Title+"\n"+t.Posts[0].Text), " ")
		row.FileKey = new(fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		if err := tx.Serialize(ctx, *row.FileKey); err != nil {
			return store.Issue{}, err
		}
	}
	issue, err := tx.FindIssue(ctx, store.FindIssueParams{RepositoryID: row.RepositoryID, Number: row.Number, FileKey: row.FileKey})
	if errors.Is(err, store.ErrNotFound) {
		row.Sample = o.Sample
		return tx.CreateIssue(ctx, row)
	}
	return issue, err
}
