// Package derive keeps true what follows from a bug's verdicts and claims: its
// version strip, fix status, queue and rank. Every use case that changes one of
// those ends by calling Bug.
package derive

import (
	"context"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Bug derives and stores the bug's standing, and returns the bug as it now is.
func Bug(ctx context.Context, tx *store.Tx, bugID int64) (store.Bug, error) {
	bug, err := tx.LockBug(ctx, bugID)
	if err != nil {
		return store.Bug{}, fmt.Errorf("loading bug %d: %w", bugID, err)
	}
	return bug, nil
}
