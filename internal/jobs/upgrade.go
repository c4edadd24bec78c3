package jobs

import (
	"context"
	"log/slog"

	"github.com/riverqueue/river"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store"
)

// upgradeArgs is the periodic job that concludes again what an earlier release stored.
type upgradeArgs struct{}

func (upgradeArgs) Kind() string { return "upgrade" }

func addUpgrade(config *river.Config, s *store.Store) {
	add(config, func(ctx context.Context, _ upgradeArgs) error {
		count, err := ingest.Upgrade(ctx, s)
		if count > 0 {
			slog.Info("concluded again the bugs that an earlier release stored", "bugs", count)
		}
		return err
	})
	repeat(config, sweepEvery, upgradeArgs{})
}
