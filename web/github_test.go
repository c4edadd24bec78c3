package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	usecases "github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/jobs"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/webhook"
)

// connected returns an admin of a desk that follows a fake GitHub. Its workers run no scenarios.
func connected(t *testing.T, fake *githubtest.Server) *visitor {
	t.Helper()
	s, tc := storetest.New(t), runnertest.Toolchain(t)
	f := &githubsync.Syncer{Store: s, GitHub: fake.Client(t)}
	server := httptest.NewServer(web.New(web.Config{
		Desk: usecases.New(f, tc), WebhookSecret: "secret",
	}))
	t.Cleanup(server.Close)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() {
		stopped <- jobs.Run(ctx, jobs.Config{Tracker: &work.Worker{Store: s, Toolchain: tc}, Syncer: f})
	}()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-stopped)
	})
	v := visit(t, s)
	v.base = server.URL
	return v.signIn("maintainer")
}

func (v *visitor) awaitText(path, text string) response {
	v.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if page := v.get(path); strings.Contains(page.text(), text) || time.Now().After(deadline) {
			require.Contains(v.t, page.text(), text)
			return page
		}
	}
}

func TestARepositoryFromAddingToRemoving(t *testing.T) {
	fake := githubtest.New(t)
	fake.Advance(-time.Hour)
	repo := fake.Repository("hashicorp/terraform-provider-random")
	title, body, _ := strings.Cut(report, "\n")
	repo.Comment(repo.Open("reporter", title[2:], body), "maintainer", "Fixed in v3.5.1.")
	admin := connected(t, fake)
	for _, path := range []string{"/repositories", "/repositories/1", "/deliveries"} {
		stranger := visit(t, admin.store)
		require.Equal(t, http.StatusUnauthorized, stranger.get(path).StatusCode, path)
	}

	page := admin.submit(admin.get("/repositories"), "/repositories", "name", "hashicorp/<b>nothing")
	assert.Contains(t, page.text(), `"hashicorp/<b>nothing" is not a repository`)
	assert.Contains(t, admin.submit(page, "/repositories", "name", "hashicorp/nothing").text(), "GitHub does not have it")
	admin.submit(page, "/repositories", "name", fake.URL+"/"+repo.Name+"/issues")
	page = admin.awaitText("/repositories/1", "Accept and start")
	assert.Contains(t, page.text(), "Up to date")
	assert.Contains(t, admin.get("/issues/1").text(), "Fixed in v3.5.1.")

	page = admin.submit(page, "/repositories/1/backlog")
	assert.Contains(t, page.text(), "0 of 1 done")
	page = admin.submit(page, "/repositories/1/backlog/pause")
	assert.Contains(t, page.text(), "Paused")
	assert.Contains(t, admin.submit(page, "/repositories/1/backlog/resume").text(), "Running")

	assert.Contains(t, admin.submit(page, "/repositories/1", "floor", "three").text(), `"three" is not a version`)
	page = admin.submit(page, "/repositories/1", "floor", "v3.1", "engine", "terraform")
	settings := page.form(t, "/repositories/1")
	assert.Equal(t, "hashicorp/random terraform 3.1.0", settings.Get("provider")+" "+settings.Get("engine")+" "+settings.Get("floor"))

	payload := repo.Payload(t, github.Event{Action: "opened", Issue: repo.Open("reporter", "A second report", "")})
	delivered, err := http.DefaultClient.Do(githubtest.Delivery(t, admin.base+webhook.Path, "secret", "issues", payload))
	require.NoError(t, err)
	require.NoError(t, delivered.Body.Close())
	deliveries := admin.awaitText("/deliveries", "Stored the issue.")
	assert.Contains(t, deliveries.text(), repo.Name+"#2")
	_, err = admin.store.Pool.Exec(t.Context(), "DELETE FROM issues WHERE number = 2")
	require.NoError(t, err)
	admin.submit(deliveries, "/deliveries/1/replay")
	admin.awaitText("/", "A second report")

	assert.Equal(t, http.StatusUnprocessableEntity, admin.submit(page, "/repositories/1/remove", "name", "another").StatusCode)
	admin.submit(page, "/repositories/1/remove", "name", repo.Name)
	assert.Equal(t, http.StatusNotFound, admin.get("/issues/1").StatusCode)
	assert.NotContains(t, admin.get("/deliveries").text(), repo.Name)
}
