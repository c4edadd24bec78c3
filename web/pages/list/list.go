// Package list shows the list of issues, takes triage decisions, and sums both up.
package list

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

type listView struct {
	search.Search
	desk.Found
	Title, About string
	// Work counts all issues, listed or not.
	Work    desk.WorkCounts
	Refusal string
	// Saved is the name of the view that this search is, if it is one.
	Saved string
}

var sortNames = map[string]string{"rank": "Most harmful", "newest": "Newest", "changed": "Recently changed", "reactions": "Most reactions"}

// narrowed returns this search's address with one more qualifier.
func (v listView) narrowed(f desk.Facet) string {
	// The menu of resources counts each issue under the one that it is most about.
	v.Query = search.Narrow(v.Query, strings.Replace(f.Name, "resource", "about", 1), f.Value)
	return v.url(v.Sort, 1)
}

// counting returns this page's address with one facet counted, and its menu open.
func (v listView) counting(facet string) string {
	address := v.url(v.Sort, v.Page)
	if strings.Contains(address, "?") {
		return address + "&facet=" + facet
	}
	return address + "?facet=" + facet
}

func facetName(f desk.Facet) string {
	switch f.Name {
	case "symptom":
		return ui.Sentence(f.Value)
	case "status":
		return ui.StatusLooks[fix.Status(f.Value)].Text
	}
	return f.Value
}

// url returns this search's address in another order, or at another page.
func (v listView) url(sort string, page int) string {
	query := url.Values{}
	if v.Query != "" {
		query.Set("q", v.Query)
	}
	if sort != "" && sort != search.Sorts()[0] {
		query.Set("sort", sort)
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return strings.TrimSuffix("/?"+query.Encode(), "?")
}

func (v listView) sort() string { return cmp.Or(v.Sort, search.Sorts()[0]) }

func (v listView) pages() int { return int((v.Total + search.PageSize - 1) / search.PageSize) }

// rowLook is the one thing to say about an issue in the list.
func rowLook(row desk.Listed) ui.Look {
	switch {
	case row.Work == workflow.Running:
		return ui.NewLook(cmp.Or(ui.Sentence(row.Stage), "Running"), "loader-circle", ui.ToneAccent)
	case row.Work == workflow.Failed:
		return ui.NewLook("Job failed", "circle-alert", ui.ToneWarn)
	case row.Work == workflow.Queued && row.Outcome == "":
		return ui.NewLook("Queued", "circle-dashed", ui.ToneNone)
	case row.Ruling != "":
		return ui.NewLook(ui.RulingName(row.Ruling), "gavel", ui.ToneNone)
	}
	return ui.StandingLook(row.Standing())
}

// maxMini is how many cells a row has room for.
const maxMini = 20

// miniature shortens the longest stretches of like cells until the strip fits, and so keeps every change.
func miniature(strip verdict.Strip) verdict.Strip {
	for longest := maxMini; ; longest-- {
		var kept verdict.Strip
		stretch := 0
		for i, cell := range strip {
			if stretch++; i > 0 && ui.VerdictLook(cell.Verdict) != ui.VerdictLook(strip[i-1].Verdict) {
				stretch = 1
			}
			if stretch <= longest {
				kept = append(kept, cell)
			}
		}
		if len(kept) <= maxMini || longest == 1 {
			return kept[max(0, len(kept)-2*maxMini):]
		}
	}
}

// stripInWords says what a small strip shows.
func stripInWords(strip verdict.Strip) string {
	var parts []string
	for _, kind := range []verdict.Kind{verdict.Affected, verdict.NotAffected, verdict.Untestable} {
		if versions := strip.Measured(kind); len(versions) > 0 {
			parts = append(parts, ui.VerdictLooks[kind].Text+": "+ui.Counted(len(versions), "version")+".")
		}
	}
	return cmp.Or(strings.Join(parts, " "), "No version was run.")
}

// Routes adds the list of issues, triage, and the pages that sum them up.
func Routes(r ui.Router) {
	r.Public("/", showList)
	r.Public("/menu", showFacetMenu)
	r.Public("/today", showToday)
	r.Public("/insights", showInsights)
	r.Guarded("/activity", showActivity)
	r.Post("/triage", decide)
	r.Post("/decisions/:decision/undo", func(c *ui.Request) error {
		id := ui.ID(c.Param("decision"))
		return c.SeeOther(backTo(c, id), c.Desk.Undo(c.Ctx, id))
	})
	r.Post("/views", func(c *ui.Request) error {
		return c.SeeOther(ui.SearchURL(c.Field("q")), c.Desk.AddView(c.Ctx, c.FormValue("name"), c.FormValue("q")))
	})
	r.Post("/views/delete", func(c *ui.Request) error {
		return c.SeeOther(ui.SearchURL(c.FormValue("q")), c.Desk.DeleteView(c.Ctx, c.FormValue("name")))
	})
}

func askedFor(c *ui.Request) search.Search {
	return search.Search{
		Query: strings.TrimSpace(c.QueryParam("q")), Sort: c.QueryParam("sort"), Page: max(int(ui.Number(c.QueryParam("page"))), 1),
		Facet: c.QueryParam("facet"), CheapFacets: true,
	}
}

// showFacetMenu answers with the items of one facet's menu, for a list that is already on the screen.
func showFacetMenu(c *ui.Request) (err error) {
	v := listView{Search: askedFor(c)}
	if !slices.Contains(search.FacetNames(), v.Facet) {
		return desk.ErrNotFound
	}
	v.OnlyFacet = true
	if v.Since, err = c.Desk.NoteVisit(c.Ctx); err == nil {
		v.Found, err = c.Desk.Find(c.Ctx, v.Search)
	}
	if err != nil {
		return err
	}
	return c.ShowPart(facetItems(v, v.Facet))
}

func showList(c *ui.Request) (err error) {
	v, f := listView{Title: "All issues", Search: askedFor(c)}, ui.Frame{Title: "Issues", Nav: "/"}
	if v.Query != "" {
		v.Title, f.Nav = "Search", ui.SearchURL(v.Query)
	}
	if name, ok := strings.CutPrefix(v.Query, "queue:"); ok && ui.QueueLooks[workflow.Queue(name)].Text != "" {
		v.Title, v.About = ui.QueueLooks[workflow.Queue(name)].Text, ui.QueueLooks[workflow.Queue(name)].About
	}
	var views []desk.View
	if v.Since, err = c.Desk.NoteVisit(c.Ctx); err == nil && c.Desk.SharesViews() {
		views, err = c.Desk.Views(c.Ctx)
	}
	if at := slices.IndexFunc(views, func(view desk.View) bool { return view.Query == v.Query }); at >= 0 {
		v.Title, v.Saved = views[at].Name, views[at].Name
	}
	if err == nil {
		v.Work, err = c.Desk.CountWork(c.Ctx)
	}
	if err == nil {
		v.Found, err = c.Desk.Find(c.Ctx, v.Search)
	}
	if c.Refused(err, &v.Refusal) {
		c.Status = http.StatusBadRequest
	} else if err != nil {
		return err
	}
	return c.Show(f, listPage(v))
}
