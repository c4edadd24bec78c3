package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const reportText = "# random_password fails to create\n\nprovider: 3.5.0\n\n```hcl\nresource " +
	"\"random_password\" \"a\" {\n  length = 96\n}\n```\n\n" +
	"```\nError: Hash Generation Error\n\nbcrypt: password length exceeds 72 bytes\n```\n"

func parse(t *testing.T, text string) thread.Thread {
	t.Helper()
	parsed, err := thread.Parse([]byte(text))
	require.NoError(t, err)
	return parsed
}

func put(t *testing.T, s *store.Store, th thread.Thread, o ingest.Options) (ingest.Stored, store.Bug) {
	t.Helper()
	stored, err := ingest.Import(t.Context(), s, th, o)
	require.NoError(t, err)
	bug, err := s.GetBug(t.Context(), stored.BugID)
	require.NoError(t, err)
	return stored, bug
}

func count(t *testing.T, s *store.Store, table string) (n int) {
	t.Helper()
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM "+table).Scan(&n))
	return n
}

func TestImportAgain(t *testing.T) {
	s := storetest.New(t)
	first, bug := put(t, s, parse(t, reportText), ingest.Options{})
	require.True(t, first.New && first.Queued)
	require.Equal(t, []any{"hashicorp/random", "3.5.0", workflow.Queued}, []any{bug.Provider, bug.ReportedVersion, bug.Work})

	for _, text := range []string{
		reportText, "\ufeff" + strings.ReplaceAll(reportText, "\n", "\r\n"), reportText + "\n--- comment by user ---\n\nThanks!\n",
	} {
		again, _ := put(t, s, parse(t, text), ingest.Options{})
		require.Equal(t, ingest.Stored{IssueID: first.IssueID, BugID: first.BugID}, again)
	}
	require.Equal(t, []int{1, 1, 1}, []int{count(t, s, "issues"), count(t, s, "comments"), count(t, s, "river_job")})
}

func TestOnlyANewFactRunsAgain(t *testing.T) {
	s := storetest.New(t)
	numbered := func(text string) thread.Thread {
		th := parse(t, text)
		th.Repository, th.Number = "hashicorp/terraform-provider-random", 7
		return th
	}
	first, _ := put(t, s, numbered(reportText), ingest.Options{})
	moved, _ := put(t, s, numbered(strings.Replace(reportText, "\n\n", "\n\nGood morning.\n\n", 1)), ingest.Options{})
	require.Equal(t, ingest.Stored{IssueID: first.IssueID, BugID: first.BugID}, moved)
	edited, bug := put(t, s, numbered(strings.Replace(reportText, "96", "100", 1)), ingest.Options{})
	require.Equal(t, ingest.Stored{IssueID: first.IssueID, BugID: first.BugID, Queued: true}, edited)
	require.EqualValues(t, 2, bug.Ticket)
}

func TestImportsAtOnceMakeOneIssue(t *testing.T) {
	s, th := storetest.New(t), parse(t, reportText)
	var group errgroup.Group
	for range 6 {
		group.Go(func() error {
			_, err := ingest.Import(t.Context(), s, th, ingest.Options{})
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.Equal(t, []int{1, 1, 1}, []int{count(t, s, "issues"), count(t, s, "bugs"), count(t, s, "river_job")})
}

func TestWhatIsNotQueued(t *testing.T) {
	s := storetest.New(t)
	_, request := put(t, s, parse(t, "# Feature request: support for emoji in random_pet\n\n### Description\n"+
		"\nIt would be nice to have a new argument for that."), ingest.Options{})
	require.Equal(t, []any{verdict.NotABugReport, workflow.QueueNotABug}, []any{request.Outcome, request.Queue})
	_, held := put(t, s, parse(t, reportText+"\n--- comment by maintainer ---\n\nThis has been released in v3.5.1 of the provider.\n"),
		ingest.Options{Hold: true})
	require.Equal(t, []any{workflow.Idle, fix.Claimed, "3.5.1"}, []any{held.Work, held.FixStatus, held.ClaimedIn})
	require.Zero(t, count(t, s, "river_job"))
}

func TestABugGoesWithItsIssue(t *testing.T) {
	s := storetest.New(t)
	put(t, s, parse(t, reportText), ingest.Options{})
	_, err := s.Pool.Exec(t.Context(), "DELETE FROM issues")
	require.NoError(t, err)
	require.Zero(t, count(t, s, "bugs")+count(t, s, "readings"))
}
