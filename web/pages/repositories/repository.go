package repositories

import (
	"errors"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/backlog"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

type repositoryView struct {
	row
	// Pass is the backlog's last accepted one. It may be nil.
	Pass *desk.BacklogPass
	// Estimate is that of the next pass, unless NoEstimate says why there is none.
	Estimate   backlog.Estimate
	NoEstimate string
	Settings   githubsync.Settings
	WriteBack  publish.Settings
	Wrapped    []desk.WrappedVersion
	Refusal    string
}

func (v repositoryView) url(rest string) string { return repositoryURL(v.Repository.ID) + rest }

func (v repositoryView) unfinished() bool { return v.Pass != nil && v.Pass.Done < v.Pass.Bugs }

// backfilling is true until the first sync has ended: an estimate would be of a part.
func (v repositoryView) backfilling() bool { return v.Synced && v.SyncedAt == nil }

func (v repositoryView) busy() bool {
	return syncBusy(v.row) || v.unfinished() && !v.Pass.Paused
}

// roughly rounds a length of time up to what an estimate can claim.
func roughly(d time.Duration) string {
	if d > 90*time.Minute {
		return ui.Counted(int(math.Ceil(d.Hours())), "hour")
	}
	return ui.Counted(max(int(math.Ceil(d.Minutes())), 1), "minute")
}

// onRepository hands over the repository in the path.
func onRepository(h func(*ui.Request, repositoryView) error) ui.Handler {
	return func(c *ui.Request) error {
		r, err := c.Desk.Repository(c.Ctx, ui.ID(c.Param("id")), "")
		if err != nil {
			return err
		}
		return h(c, repositoryView{row: r, Settings: githubsync.SettingsOf(r.Repository)})
	}
}

func showRepository(c *ui.Request, v repositoryView) error {
	var errs [3]error
	v.Pass, errs[0] = c.Desk.BacklogPass(c.Ctx, v.row)
	v.Wrapped, errs[1] = c.Desk.WrappedVersions(c.Ctx, v.Repository.ID)
	v.WriteBack, errs[2] = c.Desk.WriteBack().Settings(c.Ctx, v.Repository.ID)
	err := errors.Join(errs[:]...)
	if err != nil {
		return err
	}
	if !v.unfinished() && !v.backfilling() {
		v.Estimate, err = c.Desk.EstimateBacklog(c.Ctx, v.row)
		_, v.NoEstimate = api.Refusal(err)
	}
	return c.Show(v.frame(""), repositoryPage(v))
}

// frame is that of the repository's page, or of the named page below it.
func (v repositoryView) frame(below string) ui.Frame {
	f := ui.Frame{Title: v.Repository.Name, Nav: repositoriesURL}
	if f.Crumbs = []ui.Link{{Text: "Repositories", URL: repositoriesURL}, {Text: f.Title}}; below != "" {
		f.Crumbs[1].URL = v.url("")
		f.Title, f.Crumbs = below+": "+f.Title, append(f.Crumbs, ui.Link{Text: below})
	}
	return f
}

func configureRepository(c *ui.Request, v repositoryView) error {
	v.Settings = githubsync.Settings{
		Provider: c.Field("provider"), Engine: record.Engine(c.Field("engine")), Floor: c.Field("floor"),
		ModelReadsPrivate: c.Field("model_reads_private") != "",
	}
	if err := c.Desk.Syncer.Configure(c.Ctx, v.Repository.ID, v.Settings); !c.Refused(err, &v.Refusal) {
		return c.SeeOther(v.url(""), err)
	}
	return showRepository(c, v)
}

func removeRepository(c *ui.Request, v repositoryView) error {
	if !strings.EqualFold(c.Field("name"), v.Repository.Name) {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, "To remove the repository, type its name: "+v.Repository.Name)
	}
	return c.SeeOther(repositoriesURL, c.Desk.Syncer.Remove(c.Ctx, v.Repository.ID))
}
