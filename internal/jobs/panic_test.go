package jobs

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// A Reproducer with no toolchain panics on each report that gets as far as drafting.
func TestAReportThatPanicsItsJobHoldsUpNoOther(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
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
	tracker := &work.Worker{Store: s, Reproducer: reproduce.New(nil), Toolchain: tc}
	startWorkers(t, Config{Tracker: tracker, Parallel: 1})
	for _, id := range bugs {
		until(t, s, fmt.Sprintf("SELECT FROM bugs WHERE id = %d AND progress LIKE '%%a fault in Reprodesk itself%%'", id))
		bug, err := s.GetBug(ctx, id)
		require.NoError(t, err)
		require.Empty(t, bug.Outcome, "our own fault became an outcome")
	}
}
