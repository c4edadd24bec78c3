package pages

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
)

// GitHub is what the pages of repositories and deliveries need. With the zero
// value they only show what is stored.
type GitHub struct {
	Syncer *githubsync.Syncer
	Builds backlog.Builds
	// HasSecret says whether the webhook takes deliveries.
	HasSecret bool
}

const repositoriesURL = "/repositories"

// lookupTimeout bounds how long a form waits for GitHub.
const lookupTimeout = 20 * time.Second

func (p *Pages) connected(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if p.GitHub.Syncer == nil {
			return echo.NewHTTPError(http.StatusUnprocessableEntity, "This desk is not connected to GitHub.")
		}
		return next(c)
	}
}

type repositoriesView struct {
	Rows []store.ListRepositoriesRow
	// Reading says which GitHub is read, and as whom.
	Reading   string
	Anonymous bool
	MayAdd    bool
	// These are the form's.
	Name, Provider, Refusal string
}

func (p *Pages) showRepositories(c echo.Context) error {
	return p.renderRepositories(c, repositoriesView{}, http.StatusOK)
}

func (p *Pages) renderRepositories(c echo.Context, v repositoriesView, status int) (err error) {
	if v.Rows, err = p.Store.ListRepositories(c.Request().Context(), store.ListRepositoriesParams{Audience: workflow.Admins}); err != nil {
		return fmt.Errorf("listing the repositories: %w", err)
	}
	viewer := auth.From(c.Request().Context())
	v.Rows = slices.DeleteFunc(v.Rows, func(r store.ListRepositoriesRow) bool { return !viewer.Has(github.Admin, r.Repository.ID) })
	v.MayAdd = viewer.Admin
	if f := p.GitHub.Syncer; f != nil {
		v.Reading, v.Anonymous = f.GitHub.URL()+" is read "+f.GitHub.Identity()+".", f.GitHub.Anonymous()
	}
	return p.render(c, frame{Title: "Repositories", Nav: repositoriesURL, Status: status}, repositoriesPage(v))
}

func (p *Pages) addRepository(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), lookupTimeout)
	defer cancel()
	v := repositoriesView{Name: c.FormValue("name"), Provider: c.FormValue("provider")}
	repository, err := p.GitHub.Syncer.Add(ctx, v.Name, githubsync.Settings{Provider: v.Provider})
	if err != nil {
		v.Refusal = asSentence(err)
		return p.renderRepositories(c, v, http.StatusUnprocessableEntity)
	}
	if err := p.GitHub.Syncer.SyncSoon(ctx, repository.ID); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, repositoryURL(repository.ID))
}

func repositoryURL(id int64) string { return fmt.Sprint(repositoriesURL, "/", id) }

func (v repositoriesView) busy() bool { return slices.ContainsFunc(v.Rows, syncBusy) }

func syncBusy(r store.ListRepositoriesRow) bool {
	return r.Synced && (r.Progress != "" || r.SyncedAt == nil && r.Problem == "" || r.DueAt.Before(time.Now()))
}

func syncLook(r store.ListRepositoriesRow) look {
	switch {
	case !r.Synced && r.Repository.GithubID == nil:
		return look{"Saved threads only", "file-code", toneNone}
	case !r.Synced:
		return look{"Webhook only", "webhook", toneNone}
	case r.Progress != "":
		return look{"Syncing", "loader-circle", toneInfo}
	case syncBusy(r):
		return look{"Waiting for a worker", "circle-dashed", toneNone}
	case strings.Contains(r.Problem, "rate limit"):
		return look{"Rate limited", "pause", toneWarn}
	case r.Problem != "":
		return look{"Stopped", "circle-alert", toneBad}
	}
	return look{"Up to date", "circle-check", toneGood}
}
