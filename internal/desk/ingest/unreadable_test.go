package ingest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

const fault = "could not be read, through a fault in Reprodesk itself"

func isAwkward(th thread.Thread) bool {
	return strings.Contains(th.Posts[len(th.Posts)-1].Text, "awkward")
}

// states gives each bug's work, and whether it shows the fault, in the order of their issues.
func states(t *testing.T, s *store.Store) (all []string) {
	t.Helper()
	require.NoError(t, s.Pool.QueryRow(t.Context(), `SELECT
		array_agg(concat(work, outcome, CASE WHEN strpos(progress, $1) > 0 THEN ' by the fault' END) ORDER BY issues.id)
		FROM issues JOIN bugs ON bugs.id = bug_id`, fault).Scan(&all))
	return all
}

func TestAnImportThatPanicsTheReaderIsKeptAndShown(t *testing.T) {
	s, mend := storetest.New(t), ingest.PanicOn(t, isAwkward)
	awkward := parse(t, reportText+"\nAn awkward line.\n")
	stored, _ := put(t, s, awkward, ingest.Options{Public: true})
	require.True(t, stored.Unreadable)
	put(t, s, parse(t, reportText), ingest.Options{Public: true})
	require.NoError(t, ingest.Correct(t.Context(), s, stored.IssueID, "maintainer", report.Corrections{ReportedVersion: "3.4.3"}))
	require.Equal(t, []string{"failed by the fault", "queued"}, states(t, s))

	// On an open desk everybody is a maintainer, who is told the cause.
	site := web.New(web.Config{Desk: desk.New(&githubsync.Syncer{Store: s}, nil), Sessions: auth.Sessions{Open: true}, AnyHost: true})
	for path, want := range map[string]string{
		"/issues/1": fault, "/api/v1/issues/1": `"work":"failed"`, "/?q=awkward+job:failed": `href="/issues/1"`,
	} {
		page := httptest.NewRecorder()
		site.ServeHTTP(page, httptest.NewRequest(http.MethodGet, path, nil))
		require.Equal(t, http.StatusOK, page.Code, path)
		require.Contains(t, page.Body.String(), want, path)
	}

	mend()
	_, bug := put(t, s, awkward, ingest.Options{Public: true})
	require.Equal(t, "3.4.3", bug.ReportedVersion)
	require.Equal(t, []string{"queued", "queued"}, states(t, s))
}

func TestAnIssueThatPanicsTheReaderHoldsUpNoSyncOrDelivery(t *testing.T) {
	s, ctx, server, mend := storetest.New(t), t.Context(), githubtest.New(t), ingest.PanicOn(t, isAwkward)
	f, repo := &githubsync.Syncer{Store: s, GitHub: server.Client(t)}, server.Repository("hashicorp/terraform-provider-random")
	server.Advance(-time.Hour)
	var issues []*github.Issue
	for n, text := range []string{reportText, reportText + "awkward", reportText} {
		issues = append(issues, repo.Open("reporter", fmt.Sprint("Report ", n), text))
	}
	repository, err := f.Add(ctx, repo.Name, githubsync.Settings{})
	require.NoError(t, err)
	server.CatchUp()
	require.NoError(t, f.Sync(ctx, repository.ID, githubsync.SyncOptions{}))
	require.Equal(t, []string{"idle", "failed by the fault", "idle"}, states(t, s))

	payload := repo.Payload(t, github.Event{
		Action: "created", Issue: issues[0], Comment: repo.Comment(issues[0], "reporter", "An awkward comment."),
	})
	_, err = f.Receive(ctx, githubsync.Delivery{GUID: "one", Event: "issue_comment", Payload: payload})
	require.NoError(t, err)
	require.NoError(t, f.Apply(ctx, 1))
	require.NoError(t, f.Read(ctx, 1, 2, 3))
	require.Equal(t, []string{"failed by the fault", "failed by the fault", "idle"}, states(t, s))
	known, err := s.GetFacts(ctx, 1)
	require.NoError(t, err)
	require.Equal(t, "3.5.0", known.ReportedVersion, "what was read before stays")

	mend() // as an upgrade does
	require.NoError(t, f.Sync(ctx, repository.ID, githubsync.SyncOptions{}))
	require.Equal(t, []string{"idle", "idle", "idle"}, states(t, s))
	known, err = s.GetFacts(ctx, 2)
	require.NoError(t, err)
	require.Equal(t, "3.5.0", known.ReportedVersion)
}
