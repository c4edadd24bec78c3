package githubsync_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
)

// fill gives the repository issues, with a comment on every fifth, and a merged
// and released fix for every fiftieth.
func (d *desk) fill(issues int) {
	milestone, changelog := d.repo.Milestone("v3.6.0"), "## 3.5.1 (May 1, 2024)\n"
	for n := range issues {
		issue := d.repo.Open(fmt.Sprint("reporter-", n%97), fmt.Sprint("Report ", n), "")
		issue.Reactions.Total = int32(n % 7)
		if n%10 != 0 {
			issue.State = "closed"
		}
		if n%3 == 0 {
			issue.Labels = []github.Label{{Name: "bug"}}
		}
		if n%5 == 0 {
			d.repo.Comment(issue, "user", fmt.Sprint("Comment ", n))
		}
		if n%1000 == 0 {
			issue.Title, issue.Body, issue.Milestone = title, report, milestone
		}
		if n%50 == 0 {
			pull := d.repo.Pull("maintainer", "Fix it", fmt.Sprint("Fixes #", issue.Number))
			d.repo.Merge(pull)
			changelog += fmt.Sprintf("* a fix (#%d)\n", pull.Number)
		}
	}
	d.repo.Files["CHANGELOG.md"] = changelog
}

var readAll = flag.Bool("read-all", false, "read the facts of all 30,000 issues, and not only of the first 400")

func TestBackfillOf30000IssuesThroughEveryFailure(t *testing.T) {
	if url := os.Getenv("SYNC_UNTIL_KILLED"); url != "" {
		client, err := github.New(github.Config{URL: os.Getenv("SYNC_FROM"), Token: "test-token"})
		require.NoError(t, err)
		id, _ := strconv.ParseInt(os.Getenv("SYNC_ID"), 10, 64)
		t.Fatal("not killed:", (&githubsync.Syncer{Store: open(t, url), GitHub: client}).Sync(t.Context(), id, githubsync.SyncOptions{}))
	}
	d := newDesk(t)
	d.fill(30_000)
	// A bulk edit leaves no gap in time at which to start a new query, so page numbers run out.
	edited := d.repo.Issues[len(d.repo.Issues)-1].UpdatedAt
	for n, issue := range d.repo.Issues[10_000:22_000] {
		issue.UpdatedAt = edited.Add(time.Duration(1+n/40) * time.Second)
	}
	id := d.add(name)
	d.server.Quota = 200

	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "SYNC_UNTIL_KILLED="+d.url, "SYNC_FROM="+d.server.URL, fmt.Sprint("SYNC_ID=", id))
	reached, killed := make(chan struct{}), make(chan struct{})
	var hundredthPages atomic.Int32
	d.server.Before = func(n int, w http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("page") == "100" {
			hundredthPages.Add(1)
		}
		switch n {
		case 60:
			close(reached)
			<-killed
		case 90:
			d.server.Limit(w, http.StatusForbidden, 0)
		case 120:
			d.server.Limit(w, http.StatusTooManyRequests, 30*time.Second)
		case 150, 151:
			http.Error(w, "Bad Gateway", http.StatusBadGateway)
		default:
			return false
		}
		return true
	}
	d.server.Settle()
	require.NoError(t, child.Start())
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	select {
	case err := <-ended:
		t.Fatal("the first sync ended by itself:", err)
	case <-reached:
	}
	assert.ErrorIs(t, d.Sync(t.Context(), id, githubsync.SyncOptions{}), githubsync.ErrBusy)
	assert.NoError(t, child.Process.Kill())
	close(killed)
	require.ErrorContains(t, <-ended, "killed")

	// Reading asks GitHub nothing and takes most of the time, so it is cut short.
	sync := func() error {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		err := d.Sync(ctx, id, githubsync.SyncOptions{Progress: func(line string) {
			if !*readAll && strings.HasPrefix(line, "Read 400 of") {
				stop()
			}
		}})
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	err := githubsync.ErrBusy
	for ; errors.Is(err, githubsync.ErrBusy); time.Sleep(10 * time.Millisecond) { // until Postgres sees the connection gone
		err = sync()
	}
	require.NoError(t, err)

	d.requireSameRows()
	assert.Equal(t, "600", d.text("SELECT count(*)::text FROM pull_requests WHERE state = 'merged' AND closes = ARRAY[number - 1]"))
	read, fixed := "400", "80"
	if *readAll {
		read, fixed = "30000", "600"
	}
	assert.Equal(t, read, d.text("SELECT count(*)::text FROM issues WHERE NOT unread AND bug_id IS NOT NULL"))
	assert.Equal(t, fixed, d.text("SELECT count(*)::text FROM bugs WHERE claimed_in = '3.5.1'"))
	assert.Empty(t, d.queued(), "a backfill runs nothing")
	assert.EqualValues(t, 1, hundredthPages.Load(), "requests that met the 422")
	requests, early := d.server.Requests()
	items := len(d.repo.Issues) + len(d.repo.Comments)
	t.Logf("%d requests for %d items", requests, items)
	assert.LessOrEqual(t, requests, items*12/1000, "at most 1.2 requests for 100 items")
	assert.Zero(t, early, "requests during a rate limit")

	require.NoError(t, sync())
	again, _ := d.server.Requests()
	assert.LessOrEqual(t, again-requests, 9, "requests of a sync that finds nothing new")
}
