package pages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
)

type listView struct {
	triage.Search
	store.Found
	Title, About string
	// Work counts all issues, listed or not.
	Work    store.CountWorkRow
	Refusal string
	// Saved is the name of the view that this search is, if it is one.
	Saved string
}

var sortNames = map[string]string{"rank": "Most harmful", "newest": "Newest", "changed": "Recently changed", "reactions": "Most reactions"}

func (p *Pages) showList(c echo.Context) error {
	ctx := c.Request().Context()
	page, _ := strconv.Atoi(c.QueryParam("page"))
	v := listView{Title: "All issues", Search: triage.Search{
		Query: strings.TrimSpace(c.QueryParam("q")), Sort: c.QueryParam("sort"), Page: max(page, 1), Audience: auth.From(ctx).Audience,
		Facet: c.QueryParam("facet"), CheapFacets: true,
	}}
	f := frame{Title: "Issues", Nav: "/"}
	if v.Query != "" {
		v.Title, f.Nav = "Search", searchURL(v.Query)
	}
	if name, ok := strings.CutPrefix(v.Query, "queue:"); ok && queueLooks[workflow.Queue(name)].Text != "" {
		v.Title, v.About = queueLooks[workflow.Queue(name)].Text, queueLooks[workflow.Queue(name)].about
	}
	err := p.personalise(ctx, &v)
	if err != nil {
		return err
	}
	v.Found, err = triage.Find(ctx, p.Store, v.Search)
	if refusal, ok := errors.AsType[triage.RefusalError](err); ok {
		v.Refusal, f.Status = string(refusal), http.StatusBadRequest
	} else if err != nil {
		return err
	}
	if v.Work, err = p.Store.CountWork(ctx, v.Audience); err != nil {
		return fmt.Errorf("counting the waiting issues: %w", err)
	}
	return p.render(c, f, listPage(v))
}

// personalise tells the list who is looking, and when they last did.
func (p *Pages) personalise(ctx context.Context, v *listView) (err error) {
	if v.Viewer, v.Since = auth.From(ctx).Name, time.Now(); v.Viewer == "" {
		return nil
	}
	if v.Since, err = p.Store.NoteVisit(ctx, v.Viewer); err != nil {
		return fmt.Errorf("noting the visit: %w", err)
	}
	if !auth.From(ctx).SharesViews() {
		return nil
	}
	views, err := p.Store.SavedViews(ctx)
	if err != nil {
		return fmt.Errorf("listing the views: %w", err)
	}
	for _, view := range views {
		if view.Query == v.Query {
			v.Title, v.Saved = view.Name, view.Name
		}
	}
	return nil
}

// narrowed returns this search's address with one more qualifier.
func (v listView) narrowed(f store.Facet) string {
	if term := f.Name + ":" + f.Value; !strings.Contains(v.Query+" ", term+" ") {
		v.Query = strings.TrimSpace(v.Query + " " + term)
	}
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

func facetName(f store.Facet) string {
	switch f.Name {
	case "symptom":
		return sentence(f.Value)
	case "status":
		return statusLooks[fix.Status(f.Value)].Text
	}
	return f.Value
}

// url returns this search's address in another order, or at another page.
func (v listView) url(sort string, page int) string {
	query := url.Values{}
	if v.Query != "" {
		query.Set("q", v.Query)
	}
	if sort != "" && sort != triage.Sorts()[0] {
		query.Set("sort", sort)
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return strings.TrimSuffix("/?"+query.Encode(), "?")
}

func (v listView) sort() string { return cmp.Or(v.Sort, triage.Sorts()[0]) }

func (v listView) pages() int { return int((v.Total + triage.PageSize - 1) / triage.PageSize) }

// rowLook is the one thing to say about an issue in the list.
func rowLook(row store.Listed) look {
	switch {
	case row.Work == workflow.Running:
		return look{cmp.Or(sentence(row.Stage), "Running"), "loader-circle", toneAccent}
	case row.Work == workflow.Failed:
		return look{"Job failed", "circle-alert", toneWarn}
	case row.Work == workflow.Queued && row.Outcome == "":
		return look{"Queued", "circle-dashed", toneNone}
	case row.Ruling != "":
		return look{rulingName(row.Ruling), "gavel", toneNone}
	}
	return standingLook(store.Bug{
		Outcome: row.Outcome, Strip: row.Strip, FixStatus: row.FixStatus, FixedIn: row.FixedIn, FixedExactly: row.FixedExactly, ClaimedIn: row.ClaimedIn,
	})
}

// standingLook gives the fix status with its version, or else the outcome.
func standingLook(bug store.Bug) look {
	l, affected := statusLook(bug.FixStatus, bug.Strip), bug.Strip.Measured(verdict.Affected)
	switch {
	case bug.FixStatus == fix.Verified:
		cell, _ := bug.Strip.Cell(bug.FixedIn)
		l.Text = fixedWords(bug.FixedIn, bug.FixedExactly, cell.Evidence)
	case bug.FixStatus == fix.Claimed && bug.ClaimedIn != "":
		l.Text = "Claimed in " + bug.ClaimedIn
	case bug.FixStatus == fix.Affected && len(affected) > 0:
		l.Text = "Reproduced on " + affected[len(affected)-1]
	case bug.FixStatus == fix.Unknown:
		return outcomeLooks[bug.Outcome]
	}
	return l
}

// maxMini is how many cells a row has room for.
const maxMini = 20

// miniature shortens the longest stretches of like cells until the strip fits, and so keeps every change.
func miniature(strip verdict.Strip) verdict.Strip {
	for longest := maxMini; ; longest-- {
		var kept verdict.Strip
		stretch := 0
		for i, cell := range strip {
			if stretch++; i > 0 && verdictLook(cell.Verdict) != verdictLook(strip[i-1].Verdict) {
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
			parts = append(parts, verdictLooks[kind].Text+": "+counted(len(versions), "version")+".")
		}
	}
	return cmp.Or(strings.Join(parts, " "), "No version was run.")
}
