package githubsync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/store"
)

const (
	// SyncEvery is the time between two syncs of a repository.
	SyncEvery = 15 * time.Minute
	// fullEvery is the time between two fetches of everything. Only those show a
	// deleted issue whose delivery was missed, and new reactions.
	fullEvery  = 7 * 24 * time.Hour
	retryAfter = 5 * time.Minute
)

// ErrBusy says that another process is syncing the repository.
var ErrBusy = errors.New("another process is syncing this repository: see its progress on the Repositories page")

// SyncOptions are the choices for one sync. The zero value fetches what has changed.
type SyncOptions struct {
	// Full fetches everything again.
	Full bool
	// Progress, if set, hears a short line after each page.
	Progress func(string)
}

// place is how far a sync has come. It is stored with each page, so a kill loses none.
type place struct {
	Issues   github.Cursor `json:"issues"`
	Comments github.Cursor `json:"comments"`
	// Links is the time from which pull requests have not been asked for their linked issues.
	Links time.Time `json:"links,omitzero"`
	// Maintainers is when they were last listed.
	Maintainers time.Time `json:"maintainers,omitzero"`
	// Changelogs holds the SHA of each file that has been read, by its path.
	Changelogs map[string]string `json:"changelogs"`
}

type syncRun struct {
	*Syncer
	SyncOptions
	repository store.Repository
	row        store.Sync
	place      place
}

// Sync brings the copy of a repository up to date, from where the last sync ended
// or was killed. A failure is also noted for the pages, with the time of the next try.
func (f *Syncer) Sync(ctx context.Context, repositoryID int64, o SyncOptions) error {
	unlock, err := f.Store.TryLock(ctx, fmt.Sprint("sync ", repositoryID))
	if err != nil {
		return err
	}
	if unlock == nil {
		return ErrBusy
	}
	defer unlock()
	err = (&syncRun{Syncer: f, SyncOptions: o}).run(ctx, repositoryID)
	next := store.SetSyncDueParams{RepositoryID: repositoryID, DueAt: time.Now().Add(SyncEvery)}
	switch limit, limited := errors.AsType[*github.LimitError](err); {
	case ctx.Err() != nil:
		next.DueAt = time.Now()
	case limited:
		next.DueAt, next.Problem = limit.Until, limit.Error()
	case err != nil:
		next.DueAt, next.Problem = time.Now().Add(retryAfter), err.Error()
	}
	_, noteErr := f.Store.SetSyncDue(context.WithoutCancel(ctx), next)
	return errors.Join(err, noteErr)
}

// run takes each part of a sync in turn. A part that fails stops no other, so the pages show all that has come.
func (s *syncRun) run(ctx context.Context, repositoryID int64) error {
	if err := s.begin(ctx, repositoryID); err != nil {
		return err
	}
	if err := s.fetchRepository(ctx); err != nil {
		return err
	}
	var failures error
	for _, part := range []steps{
		{s.fetchMilestones}, {s.fetchReleases, s.fetchWrapped}, {s.fetchChangelogs}, {s.fetchMaintainers},
		{s.fetchIssues, s.fetchComments, s.checkUnseen, s.recount, s.fetchLinks, s.refetchFiles},
	} {
		err := part.take(ctx)
		failures = errors.Join(failures, err)
		if _, limited := errors.AsType[*github.LimitError](err); limited || ctx.Err() != nil {
			break
		}
	}
	// An issue that cannot be read waits for the next sync, and does not hold this one open.
	unread := s.readUnread(ctx)
	if failures != nil {
		return failures
	}
	return errors.Join(unread, s.Store.FinishSync(ctx, s.repository.ID))
}

// steps are taken in order, and each needs those before it.
type steps []func(context.Context) error

func (all steps) take(ctx context.Context) error {
	for _, step := range all {
		if err := panics.Catch(func() error { return step(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncRun) begin(ctx context.Context, repositoryID int64) (err error) {
	if s.repository, err = s.Store.GetRepository(ctx, repositoryID); err != nil {
		return fmt.Errorf("loading repository %d: %w", repositoryID, err)
	}
	s.row, err = s.Store.EnsureSync(ctx, repositoryID)
	if err == nil && !s.full() && (s.Full || s.row.FullSyncedAt == nil || time.Since(*s.row.FullSyncedAt) > fullEvery) {
		s.row, err = s.Store.BeginFullSync(ctx, repositoryID)
	}
	if err == nil {
		err = json.Unmarshal(s.row.Place, &s.place)
	}
	if err != nil {
		return fmt.Errorf("finding where the last sync ended: %w", err)
	}
	return nil
}

func (s *syncRun) full() bool { return s.row.FullBeganAt != nil }

// save makes a change and stores the place after it, both or neither.
func (s *syncRun) save(ctx context.Context, progress string, change func(*writer) error) error {
	err := s.write(ctx, func(tx *store.Tx) error {
		if err := change(&writer{tx: tx, repository: s.repository}); err != nil {
			return err
		}
		return s.note(ctx, tx.Queries, progress)
	})
	if err == nil && s.Progress != nil {
		s.Progress(progress)
	}
	return err
}

func (s *syncRun) note(ctx context.Context, q *store.Queries, progress string) error {
	place, err := json.Marshal(s.place)
	if err != nil {
		return err
	}
	rows, err := q.SaveSyncPlace(ctx, store.SaveSyncPlaceParams{RepositoryID: s.repository.ID, Place: place, Progress: progress})
	if err == nil && rows == 0 {
		return errors.New("the repository was removed during its sync")
	}
	return err
}

// readUnread takes the open issues first.
func (s *syncRun) readUnread(ctx context.Context) error {
	const batch = 200
	ids, err := s.Store.UnreadIssues(ctx, s.repository.ID)
	if err != nil {
		return fmt.Errorf("listing the unread issues: %w", err)
	}
	var first error
	done := 0
	for some := range slices.Chunk(ids, batch) {
		if err := s.Read(ctx, some...); first == nil {
			first = err
		}
		done += len(some)
		if err := s.save(ctx, fmt.Sprintf("Read %s of %s issues", comma(done), comma(len(ids))), func(*writer) error { return nil }); err != nil {
			return err
		}
	}
	return first
}

func comma(n int) string { return humanize.Comma(int64(n)) }
