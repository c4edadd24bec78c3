package githubsync_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

const (
	name   = "hashicorp/terraform-provider-random"
	title  = "random_password fails for long passwords"
	config = "```hcl\nresource \"random_password\" \"long\" {\n  length = 96\n}\n```\n"
	// bare is a report that lacks its config.
	bare = "Provider version 3.5.0\n\n```\nError: Hash Generation Error\n\n  with random_password.long,\n" +
		"\nbcrypt: password length exceeds 72 bytes\n```\n\n"
	report = bare + config
)

// desk is a database beside a fake GitHub. It does the jobs of following by hand,
// and leaves those of the sandbox in the queue.
type desk struct {
	*githubsync.Syncer
	t      *testing.T
	url    string
	server *githubtest.Server
	repo   *githubtest.Repository
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, url: storetest.URL(t), server: githubtest.New(t)}
	d.Syncer = &githubsync.Syncer{Store: open(t, d.url), GitHub: d.server.Client(t)}
	d.server.Advance(-30 * 24 * time.Hour) // what a test writes first is backlog
	d.repo = d.server.Repository(name)
	return d
}

// add adds a repository. What is written from then on is new.
func (d *desk) add(name string) int64 {
	d.t.Helper()
	repository, err := d.Add(d.t.Context(), name, githubsync.Settings{})
	require.NoError(d.t, err)
	d.server.CatchUp()
	return repository.ID
}

func (d *desk) sync(full bool) {
	d.t.Helper()
	require.NoError(d.t, d.Sync(d.t.Context(), d.add(d.repo.Name), githubsync.SyncOptions{Full: full}))
	d.work()
}

func (d *desk) event(kind string, e github.Event) githubsync.Delivery {
	return githubsync.Delivery{GUID: rand.Text(), Event: kind, Payload: d.repo.Payload(d.t, e)}
}

func (d *desk) issueEvent(action string, issue *github.Issue) githubsync.Delivery {
	return d.event("issues", github.Event{Action: action, Issue: issue})
}

func (d *desk) commentEvent(action string, issue *github.Issue, comment *github.Comment) githubsync.Delivery {
	return d.event("issue_comment", github.Event{Action: action, Issue: issue, Comment: comment})
}

func (d *desk) deliver(deliveries ...githubsync.Delivery) {
	d.t.Helper()
	for _, delivery := range deliveries {
		_, err := d.Receive(d.t.Context(), delivery)
		require.NoError(d.t, err)
		d.work()
	}
}

func (d *desk) work() {
	d.t.Helper()
	for _, id := range column[int64](d, "DELETE FROM river_job WHERE kind = 'delivery' RETURNING (args->>'delivery_id')::bigint") {
		require.NoError(d.t, d.Apply(d.t.Context(), id))
	}
	for _, ids := range column[[]int64](d, "DELETE FROM river_job WHERE kind = 'read' RETURNING args->'issue_ids'") {
		require.NoError(d.t, d.Read(d.t.Context(), ids...))
	}
}

func column[T any](d *desk, sql string, args ...any) []T {
	d.t.Helper()
	rows, _ := d.Store.Pool.Query(d.t.Context(), sql, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	require.NoError(d.t, err)
	return values
}

func (d *desk) text(sql string, args ...any) string {
	d.t.Helper()
	return strings.Join(column[string](d, sql, args...), ", ")
}

func (d *desk) exec(sql string, args ...any) {
	d.t.Helper()
	_, err := d.Store.Pool.Exec(d.t.Context(), sql, args...)
	require.NoError(d.t, err)
}

// queued returns the numbers of the issues whose bugs wait for a run, and ends those runs.
func (d *desk) queued() string {
	d.t.Helper()
	defer d.exec("UPDATE bugs SET work = 'idle'")
	return d.text(`SELECT number::text FROM issues JOIN bugs ON bugs.id = bug_id JOIN river_job ON kind = 'reproduce'
		AND (args->>'bug_id')::bigint = bugs.id AND (args->>'ticket')::integer = ticket WHERE work = 'queued' ORDER BY issues.number`)
}

func (d *desk) claims(issue *github.Issue) string {
	d.t.Helper()
	return d.text(`SELECT concat_ws(' ', claim->>'kind', claim->>'version', '#' || (claim->>'pull_request'), claim->>'source', claim->>'role')
		FROM claims JOIN issues ON issues.id = issue_id WHERE github_id = $1 ORDER BY 1`, issue.ID)
}

// requireSame wants the same rows as GitHub's, and all of them read.
func (d *desk) requireSame() {
	d.t.Helper()
	d.requireSameRows()
	require.Empty(d.t, d.text("SELECT number::text FROM issues WHERE unread OR bug_id IS NULL"), "unread issues")
}

// requireSameRows compares every stored issue and comment with GitHub's.
func (d *desk) requireSameRows() {
	d.t.Helper()
	want, pulls := []string{}, map[int32]bool{}
	for _, i := range d.repo.Issues {
		var milestone int64
		if i.Milestone != nil {
			milestone = i.Milestone.ID
		}
		if pulls[i.Number] = i.PullRequest != nil; !pulls[i.Number] {
			want = append(want, fmt.Sprintf("%d|%d|%s|%s|%s|%s|%d|%d|%s|%d", i.Number, i.ID, i.Title, i.Body, i.User.Login,
				i.State, milestone, i.Reactions.Total, strings.Join(slices.Sorted(slices.Values(i.LabelNames())), ","), i.CreatedAt.Unix()))
		}
	}
	for _, c := range d.repo.Comments {
		if !pulls[c.IssueNumber()] {
			want = append(want, fmt.Sprintf("%d|%d|%s|%s", c.IssueNumber(), c.ID, c.User.Login, c.Body))
		}
	}
	got := column[string](d, `WITH own AS (SELECT issues.* FROM issues JOIN repositories r ON r.id = repository_id WHERE r.name = $1)
		SELECT concat_ws('|', number, github_id, title, body, author, CASE WHEN closed THEN 'closed' ELSE 'open' END, coalesce(milestone_id, 0),
			reactions, (SELECT coalesce(string_agg(l, ',' ORDER BY l), '') FROM unnest(labels) l), extract(epoch FROM opened_at)::bigint) FROM own
		UNION ALL SELECT concat_ws('|', number, c.github_id, c.author, c.body) FROM comments c JOIN own ON own.id = issue_id`, d.repo.Name)
	slices.Sort(want)
	slices.Sort(got)
	for n := range min(len(want), len(got)) {
		require.Equal(d.t, want[n], got[n])
	}
	require.Equal(d.t, len(want), len(got), "issues and comments") //nolint:testifylint // Len would print them all
}

func open(t *testing.T, url string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}
