package work

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

func TestProgressKeepsTheLatestRunsOutput(t *testing.T) {
	s, ctx := storetest.New(t), t.Context()
	bugID := queuedBug(t, s)
	report := (&Worker{Store: s}).reporter(ctx, store.ReproduceArgs{BugID: bugID, Ticket: 1}, func(cause error) { t.Error(cause) })
	after := func(p lab.Progress) []string {
		report(p)
		bug, err := s.GetBug(ctx, bugID)
		require.NoError(t, err)
		doing, latest := SplitProgress(bug.Progress)
		return []string{bug.Stage, doing, latest}
	}
	printed := func(output string) lab.Progress {
		return lab.Progress{Ended: &record.Run{Steps: []record.Step{{ProviderVersion: "1.2.0",
			Commands: []record.Command{{Line: "tofu plan", Output: output}}}}}}
	}
	const first = "Latest run, on 1.2.0\n$ tofu plan\nError: no"
	require.Equal(t, []string{"trying", "Two lines", ""}, after(lab.Progress{Stage: lab.Trying, Message: "Two\nlines"}))
	require.Equal(t, []string{"trying", "Two lines", first}, after(printed("\nError: no\n")))
	require.Equal(t, []string{"reducing", "Less", first}, after(lab.Progress{Stage: lab.Reducing, Message: "Less"}))

	long := after(printed(strings.Repeat("│", 1<<20) + "\x00\xffthe end"))[2]
	require.Regexp(t, `^Latest run, on 1.2.0\n…\n│+.*the end$`, long)
	require.Less(t, len(long), maxLatest+100)

	stopped := record.Run{Provider: record.Build{Version: "1.3.0"}, Stopped: "It ran out of time."}
	require.Equal(t, "Latest run, on 1.3.0\nIt ran out of time.", after(lab.Progress{Ended: &stopped})[2])
}
