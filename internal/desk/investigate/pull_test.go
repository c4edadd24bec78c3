package investigate_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/commits/commitstest"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// project is a repository whose issue #1 counts as reproduced, on a desk that compiles nothing.
type project struct {
	*githubtest.Repository
	t      *testing.T
	desk   *desk.Desk
	store  *store.Store
	events int
}

func newProject(t *testing.T) *project {
	fake := githubtest.New(t)
	fake.Advance(-time.Hour)
	p := &project{Repository: fake.Repository("acme/terraform-provider-widget"), t: t, store: storetest.New(t)}
	p.desk = desk.New(&githubsync.Syncer{Store: p.store, GitHub: fake.Client(t)}, nil)
	p.Open("reporter", "widget_thing has a perpetual diff", commitstest.Report)
	added, err := p.desk.Syncer.Add(t.Context(), p.Name, githubsync.Settings{})
	require.NoError(t, err)
	require.NoError(t, p.desk.Syncer.Sync(t.Context(), added.ID, githubsync.SyncOptions{}))
	p.rows("UPDATE bugs SET outcome = 'reproduced' RETURNING ''")
	return p
}

func (p *project) rows(query string) []string {
	rows, _ := p.store.Pool.Query(p.t.Context(), query)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(p.t, err)
	return texts
}

// deliver applies an event, and does the jobs on GitHub that follow from it.
func (p *project) deliver(kind string, e github.Event) {
	p.events++
	_, err := p.desk.Syncer.Receive(p.t.Context(), githubsync.Delivery{GUID: fmt.Sprint(p.events), Event: kind, Payload: p.Payload(p.t, e)})
	require.NoError(p.t, err)
	require.NoError(p.t, p.desk.Syncer.Apply(p.t.Context(), int64(p.events)))
	for _, text := range p.rows("DELETE FROM river_job WHERE kind = 'pull_request' RETURNING args::text") {
		var args store.PullArgs
		require.NoError(p.t, json.Unmarshal([]byte(text), &args))
		require.NoError(p.t, p.desk.WriteBack().LookAtPull(p.t.Context(), args))
	}
	for _, text := range p.rows("DELETE FROM river_job WHERE kind = 'check_run' RETURNING args::text") {
		var args store.CheckRunArgs
		require.NoError(p.t, json.Unmarshal([]byte(text), &args))
		require.NoError(p.t, p.desk.WriteBack().PostCheck(p.t.Context(), args))
	}
}

func (p *project) push(pull *github.Issue, digit string, fromFork bool) {
	p.deliver("pull_request", github.Event{Action: "synchronize", Pull: p.Push(pull, strings.Repeat(digit, 40), fromFork)})
}

func (p *project) command(pull *github.Issue, author string) github.Event {
	return github.Event{Action: "created", Issue: pull, Comment: p.Comment(pull, author, "/reprodesk check")}
}

// investigations gives each one's first digit, state and asker.
func (p *project) investigations() string {
	return strings.Join(p.rows("SELECT trim(left(head, 1) || ' ' || state || ' ' || asked_by) FROM investigations ORDER BY id"), ", ")
}

func TestAForkIsCompiledOnlyAtTheCommitThatAMaintainerAskedFor(t *testing.T) {
	p := newProject(t)
	pull := p.Pull("stranger", "A fix", "Fixes #1")
	p.push(pull, "a", true)
	require.Equal(t, "a held", p.investigations())
	require.Empty(t, p.Checks(), "write-back is off")
	require.Empty(t, p.rows("SELECT '' FROM river_job WHERE kind = 'investigation'"))

	p.deliver("issue_comment", p.command(pull, "stranger"))
	require.Equal(t, "a held", p.investigations())
	p.deliver("issue_comment", p.command(pull, "maintainer"))
	require.Equal(t, "a outdated, a queued maintainer", p.investigations())
	require.Equal(t, []string{store.InvestigationQueue}, p.rows("SELECT queue FROM river_job WHERE kind = 'investigation'"))

	for _, mode := range []publish.Mode{publish.Preview, publish.On} {
		repository := store.Repository{ID: 1, GithubID: &p.ID}
		require.NoError(t, p.desk.WriteBack().Configure(t.Context(), repository, publish.Settings{Mode: mode}, "admin"))
	}
	p.push(pull, "b", true)
	require.Equal(t, "a outdated, a outdated maintainer, b held", p.investigations())
	require.Equal(t, []githubtest.Check{
		{Commit: strings.Repeat("b", 40), State: "pending", Description: "Waits for a maintainer to comment /reprodesk check"},
	}, p.Checks(), "a token can set only a status")

	// A push that overtakes the command, or the button on a page that was loaded before it, is not what was asked for.
	shown, asker, err := p.desk.For(access.AdminNamed("admin")).Investigation(t.Context(), 3)
	require.NoError(t, err)
	late := p.command(pull, "maintainer")
	p.Push(pull, strings.Repeat("c", 40), true)
	p.deliver("issue_comment", late)
	require.ErrorContains(t, asker.Start(t.Context(), shown), "no longer waits")
	require.Equal(t, "a outdated, a outdated maintainer, b outdated, c held", p.investigations())
}

func TestWhichPullRequestsAreCheckedUnasked(t *testing.T) {
	p := newProject(t)
	other := p.Pull("maintainer", "Docs", "See #1")
	p.push(other, "a", false)
	require.Empty(t, p.investigations())

	pull := p.Pull("maintainer", "A fix", "Fixes #1")
	p.push(pull, "b", false)
	p.push(pull, "b", false)
	require.Equal(t, "b queued", p.investigations())
	p.Merge(pull)
	p.deliver("pull_request", github.Event{Action: "closed", Pull: p.AsPull(pull)})
	require.Equal(t, []string{"pull_request outdated", "default_branch queued"},
		p.rows("SELECT kind || ' ' || state FROM investigations ORDER BY id"))
}

func TestAnInvestigationIsAsPrivateAsItsRepository(t *testing.T) {
	p := newProject(t)
	p.push(p.Pull("maintainer", "A fix", "Fixes #1"), "a", false)
	visitor := p.desk.For(access.Viewer{})
	p.rows("UPDATE investigations SET progress = 'open /srv/cache: no space' RETURNING ''")
	i, asker, err := visitor.Investigation(t.Context(), 1)
	require.NoError(t, err)
	require.Nil(t, asker)
	require.Empty(t, i.Progress)

	p.rows("UPDATE repositories SET private = true RETURNING ''")
	_, _, err = visitor.Investigation(t.Context(), 1)
	require.ErrorIs(t, err, desk.ErrNotFound)
	listed, err := visitor.Investigations(t.Context(), commitstest.Provider, "")
	require.NoError(t, err)
	require.Empty(t, listed)
}
