package backlog_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// builds has the newest in its cache.
type builds []string

func (b builds) Versions(context.Context, record.Engine, string) ([]string, error) { return b, nil }
func (b builds) Has(_, version string) bool                                        { return version == "3.6.0" }

func TestAPass(t *testing.T) {
	ctx, server := t.Context(), githubtest.New(t)
	server.Advance(-time.Hour)
	repo := server.Repository("hashicorp/terraform-provider-random")
	const gist = "0123456789abcdef0123"
	server.Gists[gist] = map[string]string{"main.tf": `resource "random_id" "a" {}`}
	for _, v := range []string{"3.1.0", "3.6.0", "1.0.1", "3.0.1", "3.5.0", "3.5.0"} {
		repo.Open("reporter", "random_id fails", fmt.Sprintf("Provider version %s\n\n```\nError: it broke\n```\n%s/gist/%s", v, server.URL, gist))
	}
	repo.Issues[5].State = "closed"
	repo.Open("reporter", "Feature request: support emoji in random_pet", "It would be nice to have a new argument.")
	s := storetest.New(t)
	f := &githubsync.Syncer{Store: s, GitHub: server.Client(t)}
	repository, err := f.Add(ctx, repo.Name, githubsync.Settings{})
	require.NoError(t, err)
	require.NoError(t, f.Sync(ctx, repository.ID, githubsync.SyncOptions{}))
	queued := func() []int {
		require.NoError(t, backlog.Queue(ctx, f, repository.ID))
		rows, _ := s.Pool.Query(ctx, `SELECT number FROM river_job JOIN bugs ON bugs.id = (args->>'bug_id')::bigint
			AND ticket = (args->>'ticket')::integer
			JOIN issues ON bug_id = bugs.id WHERE work = 'queued' AND NOT bisect AND priority = $1
			AND river_job.queue = $2 ORDER BY river_job.id`, int(workflow.ForBacklog), store.BacklogQueue)
		numbers, err := pgx.CollectRows(rows, pgx.RowTo[int])
		require.NoError(t, err)
		return numbers
	}

	source := builds{"1.1.0", "2.3.0", "3.1.0", "3.5.0", "3.6.0", "4.0.0-beta1"}
	e, err := backlog.Plan(ctx, s, source, repository)
	require.NoError(t, err)
	assert.Equal(t, []any{5, 9 + 5*backlog.RunsToPrepare, 3, "2.0.0"}, []any{e.Bugs, e.Runs, e.Downloads, e.Floor})
	require.ErrorIs(t, backlog.Accept(ctx, s, e, 4, "maintainer"), backlog.ErrChanged)
	assert.Empty(t, queued(), "nothing runs unaccepted")

	require.NoError(t, backlog.Accept(ctx, s, e, 5, "maintainer"))
	require.ErrorIs(t, backlog.Accept(ctx, s, e, 5, "maintainer"), backlog.ErrChanged)
	assert.Equal(t, []int{2, 5, 1, 4, 3}, queued(), "by build, newest first")
	files, err := s.LinkedFiles(ctx, 1)
	require.NoError(t, err)
	assert.Len(t, files, 1)

	_, err = s.Pool.Exec(ctx, "UPDATE bugs SET work = 'idle', outcome = 'reproduced' WHERE reported_version = '3.6.0'")
	require.NoError(t, err)
	require.NoError(t, backlog.SetPaused(ctx, s, repository.ID, true))
	assert.Empty(t, queued())
	pass, err := s.BacklogProgress(ctx, repository.ID)
	require.NoError(t, err)
	assert.Equal(t, []int64{5, 1, 1}, []int64{pass.Bugs, pass.Done, pass.Reproduced})

	require.NoError(t, backlog.SetPaused(ctx, s, repository.ID, false))
	assert.Equal(t, []int{5, 1, 4, 3}, queued())

	repository.VersionFloor = "0.0.0"
	assert.Equal(t, "0.0.0", repository.Floor(source))
	assert.Empty(t, store.Repository{}.Floor(source), "a saved thread has no floor")
}
