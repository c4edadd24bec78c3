// Package providers shows a provider's heat map, its releases, and what an upgrade would change.
package providers

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

func upgradeURL(provider string) string { return ui.ProviderURL(provider) + "/upgrade" }

// Routes adds the pages that look at all of a provider's bugs across its releases.
func Routes(r ui.Router) {
	r.Public("/providers/:namespace/:name", showProvider)
	r.Public("/providers/:namespace/:name/releases/:version", showRelease)
	r.Public("/providers/:namespace/:name/upgrade", showUpgrade)
}

func scopeOf(c *ui.Request) releases.Scope {
	return c.Desk.Provider(c.Param("namespace") + "/" + c.Param("name"))
}

// providerFrame is that of a page below the provider's.
func providerFrame(provider, title string) ui.Frame {
	return ui.Frame{
		Title: title + " · " + ui.ShortProvider(provider), Nav: ui.ProviderURL(provider),
		Crumbs: []ui.Link{{Text: ui.ShortProvider(provider), URL: ui.ProviderURL(provider)}, {Text: title}},
	}
}

type providerView struct {
	releases.HeatMap
	Provider, Last string
	Page           int
}

// showProvider draws the provider's issues by its versions.
func showProvider(c *ui.Request) error {
	scope := scopeOf(c)
	page, _ := strconv.ParseInt(c.QueryParam("page"), 10, 16) // Text that is not a number gives the first page.
	v := providerView{Provider: scope.Provider, Last: c.QueryParam("to"), Page: int(max(page, 1))}
	var err error
	if v.HeatMap, err = scope.HeatMap(c.Ctx, v.Last, int16(page)); err != nil {
		return err
	}
	return c.Show(ui.Frame{Title: ui.ShortProvider(v.Provider), Nav: ui.ProviderURL(v.Provider)}, providerPage(v))
}

func (v providerView) url(last string, page int) string {
	query := url.Values{}
	if last != "" {
		query.Set("to", last)
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return (&url.URL{Path: ui.ProviderURL(v.Provider), RawQuery: query.Encode()}).String()
}

// heat is the class for a column's count, against the highest in view.
func (v providerView) heat(column releases.Column) string {
	var most int64 = 1
	for _, c := range v.Columns {
		most = max(most, c.Bugs)
	}
	return fmt.Sprint("heat-", math.Ceil(4*float64(column.Bugs)/float64(most)))
}

// bugCount shows a dash for 0, because the version may never have been run.
func bugCount(column releases.Column) string {
	if column.Bugs == 0 {
		return "–"
	}
	return strconv.FormatInt(column.Bugs, 10)
}

// spotLook is how one bug on one version is drawn. Basis is a class: a run fills
// the spot, an inference outlines it, and a claim leaves a dot.
type spotLook struct {
	ui.Look
	Basis string
}

func lookOfSpot(s releases.Spot) spotLook {
	switch {
	case s.Cell.Measured:
		return spotLook{ui.CellLook(s.Cell), "measured"}
	case s.Answer.Answer == fix.IsUnknown:
		return spotLook{ui.Look{Text: "Unknown", Tone: ui.ToneNone}, "unknown"}
	case s.Basis == fix.ByClaim && s.Answer.Answer == fix.IsAffected:
		return spotLook{ui.Look{Text: "Said to be affected", Tone: ui.ToneBad}, "claimed"}
	case s.Basis == fix.ByClaim:
		return spotLook{ui.Look{Text: "Said to be unaffected", Tone: ui.ToneGood}, "claimed"}
	case s.Answer.Answer == fix.IsAffected:
		return spotLook{ui.Look{Text: "Affected, inferred", Tone: ui.ToneBad}, "inferred"}
	case s.Cell.Instead != "":
		return spotLook{ui.CellLook(s.Cell), "inferred"}
	}
	return spotLook{ui.Look{Text: "Not affected, inferred", Tone: ui.ToneGood}, "inferred"}
}

// legend explains only what the map shows.
func (v providerView) legend() []spotLook {
	var entries []spotLook
	for _, row := range v.Rows {
		for _, spot := range row.Spots {
			if l := lookOfSpot(spot); !slices.Contains(entries, l) {
				entries = append(entries, l)
			}
		}
	}
	order := []string{"measured", "inferred", "claimed", "unknown"}
	slices.SortStableFunc(entries, func(a, b spotLook) int { return slices.Index(order, a.Basis) - slices.Index(order, b.Basis) })
	return entries
}
