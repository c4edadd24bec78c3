// Package githubsync keeps the desk's copy of GitHub's repositories true, by syncs and
// by webhook deliveries.
//
// Both only write rows and mark issues unread, so they can be repeated and come
// in any order. Reading an issue then derives its facts and claims, and queues
// the work that somebody's new writing calls for.
package githubsync

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
)

// Syncer follows repositories on one GitHub.
type Syncer struct {
	Store  *store.Store
	GitHub *github.Client
}

// The kinds of thing that GitHub deletes, as tombstones and deliveries name them.
const (
	aRepository = "repository"
	anIssue     = "issue"
	aComment    = "comment"
	aMilestone  = "milestone"
	aRelease    = "release"
)

const writersTurn = "the copy of GitHub"

// write runs one writing transaction at a time. A write is short, and taking turns
// rules out every race between a deletion and what it deletes.
func (f *Syncer) write(ctx context.Context, do func(*store.Tx) error) error {
	return f.Store.InTx(ctx, func(tx *store.Tx) error {
		if err := tx.Serialize(ctx, writersTurn); err != nil {
			return err
		}
		return do(tx)
	})
}
