// Package investigations shows the long jobs on a provider's builds, and takes a maintainer's requests for them.
package investigations

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// Routes adds a provider's and a resource's investigations, and the page of each.
func Routes(r ui.Router) {
	const provider = "/providers/:namespace/:name"
	r.Public(provider+"/investigations", showList)
	r.Public(provider+"/resources/:resource", showList)
	for path, ask := range requests {
		r.Post(provider+path, func(c *ui.Request) error {
			asker, err := c.Desk.AskAbout(c.Ctx, providerOf(c))
			if err != nil {
				return err
			}
			id, err := ask(c, asker)
			return c.SeeOther(ui.InvestigationURL(id), err)
		})
	}
	r.Public("/investigations/:id", showInvestigation)
	r.Post("/investigations/:id/start", act(func(c *ui.Request, a investigate.Asker, i investigate.Investigation) error {
		return c.SeeOther(ui.InvestigationURL(i.ID), a.Start(c.Ctx, i))
	}))
	r.Post("/investigations/:id/cancel", act(func(c *ui.Request, a investigate.Asker, i investigate.Investigation) error {
		return c.SeeOther(ui.InvestigationURL(i.ID), a.Cancel(c.Ctx, i))
	}))
	r.Post("/investigations/:id/findings/:index", act(func(c *ui.Request, a investigate.Asker, i investigate.Investigation) error {
		issueID, err := a.Keep(c.Ctx, i, int(ui.Number(c.Param("index"))))
		return c.SeeOther(ui.IssueURL(issueID), err)
	}))
}

// requests are the forms that start an investigation, by their paths below the provider's.
var requests = map[string]func(*ui.Request, investigate.Asker) (int64, error){
	"/probes": func(c *ui.Request, a investigate.Asker) (int64, error) {
		return a.Probe(c.Ctx, c.Field("resource"), c.Field("versions"))
	},
	"/release-checks": func(c *ui.Request, a investigate.Asker) (int64, error) { return a.CheckRelease(c.Ctx, c.Field("ref")) },
	"/pull-checks": func(c *ui.Request, a investigate.Asker) (int64, error) {
		return a.LookAtPull(c.Ctx, c.Desk.Syncer.GitHub, ui.Number(strings.TrimPrefix(c.Field("number"), "#")), time.Time{})
	},
}

func providerOf(c *ui.Request) string { return c.Param("namespace") + "/" + c.Param("name") }

func act(do func(*ui.Request, investigate.Asker, investigate.Investigation) error) ui.Handler {
	return func(c *ui.Request) error {
		i, asker, err := c.Desk.Investigation(c.Ctx, ui.ID(c.Param("id")))
		if err != nil {
			return err
		} else if asker == nil {
			return desk.ErrRole
		}
		return do(c, *asker, i)
	}
}

// listView is a provider's investigations or, with a Resource, that resource's page.
type listView struct {
	Provider, Resource string
	Entries            []desk.InvestigationEntry
	// Maintainer is set for a viewer who may ask for more. HasSource then says whether a connected repository has the provider's code.
	Maintainer, HasSource bool
	// Versions are the two newest releases that the desk knows of.
	Versions string
}

func (v listView) url() string {
	if v.Resource != "" {
		return ui.ResourceURL(v.Provider, v.Resource)
	}
	return ui.InvestigationsURL(v.Provider)
}

func showList(c *ui.Request) (err error) {
	v := listView{Provider: providerOf(c), Resource: c.Param("resource")}
	if v.Resource != "" && (!scenario.Owns(v.Provider, v.Resource) || url.QueryEscape(v.Resource) != v.Resource) {
		return desk.ErrNotFound
	}
	if v.Entries, err = c.Desk.Investigations(c.Ctx, v.Provider, v.Resource); err != nil {
		return err
	}
	asker, err := c.Desk.AskAbout(c.Ctx, v.Provider)
	if v.Maintainer, v.HasSource = err == nil, asker.Repository.HasSource(); err != nil && !errors.Is(err, desk.ErrRole) {
		return err
	}
	known, err := c.Desk.Provider(v.Provider).HeatMap(c.Ctx, "", 1)
	if err != nil && (!errors.Is(err, desk.ErrNotFound) || !v.Maintainer && len(v.Entries) == 0) {
		return err
	}
	var newest []string
	for _, column := range slices.Backward(known.Columns) {
		if len(newest) < 2 && !version.IsPrerelease(column.Version) && !version.Less(known.Newest, column.Version) {
			newest = slices.Insert(newest, 0, column.Version)
		}
	}
	v.Versions = strings.Join(newest, ", ")
	if v.Resource != "" {
		return c.Show(frame(v.Provider, v.Resource), listPage(v))
	}
	return c.Show(frame(v.Provider, "Investigations"), listPage(v))
}

func frame(provider, title string) ui.Frame {
	return ui.Frame{
		Title: title + " · " + ui.ShortProvider(provider), Nav: ui.ProviderURL(provider),
		Crumbs: []ui.Link{{Text: ui.ShortProvider(provider), URL: ui.ProviderURL(provider)}, {Text: title}},
	}
}

type view struct {
	investigate.Investigation
	Maintainer bool
	// GitHub is the address of the repository that has the provider's source, or "".
	GitHub string
}

func (v view) url(rest string) string { return ui.InvestigationURL(v.ID) + rest }

func anyBusy(entries []desk.InvestigationEntry) bool {
	return slices.ContainsFunc(entries, func(e desk.InvestigationEntry) bool { return e.State.Busy() })
}

// GitHubURL returns the address of the repository in which an investigation ran, or "".
func GitHubURL(c *ui.Request, i investigate.Investigation) string {
	if !i.Repository.HasSource() {
		return ""
	}
	return c.Desk.Syncer.GitHub.URL() + "/" + i.Repository.Name
}

func showInvestigation(c *ui.Request) error {
	i, asker, err := c.Desk.Investigation(c.Ctx, ui.ID(c.Param("id")))
	if err != nil {
		return err
	}
	f := frame(i.Provider, fmt.Sprint("Investigation ", i.ID))
	f.Crumbs = slices.Insert(f.Crumbs, 1, ui.Link{Text: "Investigations", URL: ui.InvestigationsURL(i.Provider)})
	return c.Show(f, investigationPage(view{i, asker != nil, GitHubURL(c, i)}))
}
