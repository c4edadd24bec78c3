package jobs

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/track"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// A Reproducer with no toolchain panics on each report that gets as far as drafting.
func TestAReportThatPanicsItsJobHoldsUpNoOther(t *testing.T) {
	s := storetest.New(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var bugs []int64
	for _, title := range []string{"One apply fails", "Another apply fails"} {
		text := title + " on 3.5.0.\n\n```hcl\nresource \"random_pet\" \"a\" {}\n```\n\n```\nError: No\n```\n"
		stored, err := ingest.Import(ctx, s, thread.Thread{Title: title, Posts: []thread.Post{{Text: text}}}, ingest.Options{})
		require.NoError(t, err)
		require.True(t, stored.Queued)
		bugs = append(bugs, stored.BugID)
	}
	tc, err := toolchain.New(toolchain.Config{Sources: []string{toolchain.Mirror}, CacheDir: t.TempDir()})
	require.NoError(t, err)
	tracker := &track.Tracker{Store: s, Reproducer: reproduce.New(nil, nil), Toolchain: tc}
	ended := make(chan error)
	go func() { ended <- Run(ctx, Config{Tracker: tracker, Parallel: 1}) }()
	for _, id := range bugs {
		require.Eventually(t, func() bool {
			var row string
			err := s.Pool.QueryRow(ctx, "SELECT bugs::text FROM bugs WHERE id = $1", id).Scan(&row)
			return err == nil && strings.Contains(row, "a fault in Reprodesk itself")
		}, 2*time.Minute, 50*time.Millisecond)
		bug, err := s.GetBug(ctx, id)
		require.NoError(t, err)
		require.Empty(t, bug.Outcome, "our own fault became an outcome")
	}
	stop()
	require.NoError(t, <-ended)
}
