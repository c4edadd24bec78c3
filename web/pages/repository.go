package pages

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
)

type repositoryView struct {
	store.ListRepositoriesRow
	// Pass is the backlog's last accepted one. It may be nil.
	Pass *store.BacklogProgressRow
	// Estimate is that of the next pass, unless NoEstimate says why there is none.
	Estimate   backlog.Estimate
	NoEstimate string
	Settings   githubsync.Settings
	WriteBack  publish.Mode
	Wrapped    []store.WrappedVersionsRow
	Refusal    string
}

func (v repositoryView) url(rest string) string { return repositoryURL(v.Repository.ID) + rest }

func (v repositoryView) unfinished() bool { return v.Pass != nil && v.Pass.Done < v.Pass.Bugs }

// backfilling is true until the first sync has ended: an estimate would be of a part.
func (v repositoryView) backfilling() bool { return v.Synced && v.SyncedAt == nil }

func (v repositoryView) busy() bool {
	return syncBusy(v.ListRepositoriesRow) || v.unfinished() && !v.Pass.Paused
}

func (p *Pages) loadRepository(c echo.Context) (repositoryView, error) {
	id := idOf(c.Param("id"))
	if id <= 0 { // to the query, zero means all
		return repositoryView{}, store.ErrNotFound
	}
	rows, err := p.Store.ListRepositories(c.Request().Context(), store.ListRepositoriesParams{OnlyID: id, Audience: workflow.Admins})
	if err != nil {
		return repositoryView{}, fmt.Errorf("loading repository %d: %w", id, err)
	}
	if len(rows) == 0 {
		return repositoryView{}, store.ErrNotFound
	}
	r := rows[0].Repository
	return repositoryView{ListRepositoriesRow: rows[0], Settings: githubsync.Settings{Provider: r.Provider, Engine: r.Engine, Floor: r.VersionFloor}}, nil
}

func (p *Pages) showRepository(c echo.Context) error {
	v, err := p.loadRepository(c)
	if err != nil {
		return err
	}
	return p.renderRepository(c, v, http.StatusOK)
}

func (p *Pages) renderRepository(c echo.Context, v repositoryView, status int) error {
	ctx := c.Request().Context()
	if pass, err := p.Store.BacklogProgress(ctx, v.Repository.ID); err == nil {
		v.Pass = &pass
	} else if !errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("loading the backlog's progress: %w", err)
	}
	if p.GitHub.Builds != nil && !v.unfinished() && !v.backfilling() {
		var err error
		if v.Estimate, err = backlog.Plan(ctx, p.Store, p.GitHub.Builds, v.Repository); err != nil {
			v.NoEstimate = asSentence(err)
		}
	}
	writeBack, err := publish.Load(ctx, p.Store, v.Repository.ID)
	if err == nil {
		v.Wrapped, err = p.wrappedVersions(ctx, v.Repository.ID)
	}
	if err != nil {
		return err
	}
	v.WriteBack = writeBack.Mode
	crumbs := []link{{"Repositories", repositoriesURL}, {Text: v.Repository.Name}}
	return p.render(c, frame{Title: v.Repository.Name, Nav: repositoriesURL, Crumbs: crumbs, Status: status}, repositoryPage(v))
}

// onRepository runs an action, and leads back to the repository's page.
func (p *Pages) onRepository(c echo.Context, act func(store.Repository) error) error {
	v, err := p.loadRepository(c)
	if err == nil {
		err = act(v.Repository)
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, v.url(""))
}

func (p *Pages) configureRepository(c echo.Context) error {
	v, err := p.loadRepository(c)
	if err != nil {
		return err
	}
	v.Settings = githubsync.Settings{Provider: c.FormValue("provider"), Engine: record.Engine(c.FormValue("engine")), Floor: c.FormValue("floor")}
	if _, err := v.Settings.Checked(); err != nil {
		v.Refusal = asSentence(err)
		return p.renderRepository(c, v, http.StatusUnprocessableEntity)
	}
	if err := p.GitHub.Syncer.Configure(c.Request().Context(), v.Repository.ID, v.Settings); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, v.url(""))
}

func (p *Pages) syncRepository(c echo.Context) error {
	return p.onRepository(c, func(r store.Repository) error { return p.GitHub.Syncer.SyncSoon(c.Request().Context(), r.ID) })
}

func (p *Pages) removeRepository(c echo.Context) error {
	v, err := p.loadRepository(c)
	if err != nil {
		return err
	}
	if !strings.EqualFold(strings.TrimSpace(c.FormValue("name")), v.Repository.Name) {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, "To remove the repository, type its name: "+v.Repository.Name)
	}
	if err := p.GitHub.Syncer.Remove(c.Request().Context(), v.Repository.ID); err != nil {
		return fmt.Errorf("removing %s: %w", v.Repository.Name, err)
	}
	return c.Redirect(http.StatusSeeOther, repositoriesURL)
}

func (p *Pages) acceptBacklog(c echo.Context) error {
	ctx := c.Request().Context()
	return p.onRepository(c, func(r store.Repository) error {
		shown, _ := strconv.Atoi(c.FormValue("bugs")) // none seen is none accepted
		estimate, err := backlog.Plan(ctx, p.Store, p.GitHub.Builds, r)
		if err == nil {
			err = backlog.Accept(ctx, p.Store, estimate, shown, auth.From(ctx).Name)
		}
		if errors.Is(err, backlog.ErrChanged) {
			return echo.NewHTTPError(http.StatusConflict, asSentence(err))
		}
		return err
	})
}

func (p *Pages) pauseBacklog(paused bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		return p.onRepository(c, func(r store.Repository) error { return backlog.SetPaused(c.Request().Context(), p.Store, r.ID, paused) })
	}
}

// roughly rounds a length of time up to what an estimate can claim.
func roughly(d time.Duration) string {
	if d > 90*time.Minute {
		return counted(int(math.Ceil(d.Hours())), "hour")
	}
	return counted(max(int(math.Ceil(d.Minutes())), 1), "minute")
}
