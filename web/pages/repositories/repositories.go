// Package repositories shows the repositories that the desk follows, their write-back, and the webhook's deliveries.
package repositories

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

const repositoriesURL = "/repositories"

type repositoriesView struct {
	Rows []row
	// Reading says which GitHub is read, and as whom.
	Reading   string
	Anonymous bool
	MayAdd    bool
	// These are the form's.
	Name, Provider, Refusal string
}

func repositoryURL(id int64) string { return fmt.Sprint(repositoriesURL, "/", id) }

func (v repositoriesView) busy() bool { return slices.ContainsFunc(v.Rows, syncBusy) }

func syncBusy(r row) bool {
	return r.Synced && (r.Progress != "" || r.SyncedAt == nil && r.Problem == "" || r.DueAt.Before(time.Now()))
}

func syncLook(r row) ui.Look {
	switch {
	case !r.Synced && r.Repository.GithubID == nil:
		return ui.NewLook("Saved threads only", "file-code", ui.ToneNone)
	case !r.Synced:
		return ui.NewLook("Webhook only", "webhook", ui.ToneNone)
	case r.Progress != "":
		return ui.NewLook("Syncing", "loader-circle", ui.ToneInfo)
	case syncBusy(r):
		return ui.NewLook("Waiting for a worker", "circle-dashed", ui.ToneNone)
	case strings.Contains(r.Problem, "rate limit"):
		return ui.NewLook("Rate limited", "pause", ui.ToneWarn)
	case r.Problem != "":
		return ui.NewLook("Stopped", "circle-alert", ui.ToneBad)
	}
	return ui.NewLook("Up to date", "circle-check", ui.ToneGood)
}

// Routes adds the pages of the repositories that the desk follows, and of their webhook.
func Routes(r ui.Router) {
	r.Guarded(repositoriesURL, func(c *ui.Request) error { return showRepositories(c, repositoriesView{}) })
	r.Post(repositoriesURL, addRepository)
	const at = "/repositories/:id"
	r.Guarded(at, onRepository(showRepository))
	r.Post(at, onRepository(configureRepository))
	r.Post(at+"/remove", onRepository(removeRepository))
	r.Guarded(at+"/write-back", onRepository(func(c *ui.Request, v repositoryView) error { return showWriteBack(c, v, nil) }))
	r.Post(at+"/write-back", onRepository(configureWriteBack))
	for path, act := range actions {
		r.Post(at+path, onRepository(func(c *ui.Request, v repositoryView) error { return c.SeeOther(v.url(""), act(c, v.row)) }))
	}
	r.Guarded(deliveriesURL, showDeliveries)
	r.Post("/deliveries/:id/replay", func(c *ui.Request) error {
		return c.SeeOther(deliveriesURL, c.Desk.Syncer.Replay(c.Ctx, ui.ID(c.Param("id"))))
	})
}

// actions are the forms that lead back to a repository's page, by their paths below it.
var actions = map[string]func(*ui.Request, row) error{
	"/sync": func(c *ui.Request, r row) error { return c.Desk.Syncer.SyncSoon(c.Ctx, r.Repository.ID) },
	"/backlog": func(c *ui.Request, r row) error {
		return c.Desk.AcceptBacklog(c.Ctx, r, int(ui.Number(c.FormValue("bugs"))))
	},
	"/backlog/pause":  func(c *ui.Request, r row) error { return c.Desk.PauseBacklog(c.Ctx, r, true) },
	"/backlog/resume": func(c *ui.Request, r row) error { return c.Desk.PauseBacklog(c.Ctx, r, false) },
}

type row = desk.Repository

func showRepositories(c *ui.Request, v repositoriesView) (err error) {
	if v.Rows, err = c.Desk.Repositories(c.Ctx); err != nil {
		return err
	}
	v.Rows = slices.DeleteFunc(v.Rows, func(r row) bool { return !c.Desk.Has(github.Admin, r.Repository.ID) })
	client := c.Desk.Syncer.GitHub
	v.MayAdd, v.Reading, v.Anonymous = c.Desk.Admin, client.URL()+" is read "+client.Identity()+".", client.Anonymous()
	return c.Show(ui.Frame{Title: "Repositories", Nav: repositoriesURL}, repositoriesPage(v))
}

func addRepository(c *ui.Request) error {
	v := repositoriesView{Name: c.FormValue("name"), Provider: c.FormValue("provider")}
	if id, err := c.Desk.AddRepository(c.Ctx, v.Name, githubsync.Settings{Provider: v.Provider}); !c.Refused(err, &v.Refusal) {
		return c.SeeOther(repositoryURL(id), err)
	}
	return showRepositories(c, v)
}
