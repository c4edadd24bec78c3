package pages

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/web/auth"
)

// providerURL is where a provider's name leads.
func providerURL(provider string) string { return "/providers/" + provider }

func releaseURL(provider, release string) string {
	return providerURL(provider) + "/releases/" + url.PathEscape(release)
}

func upgradeURL(provider string) string { return providerURL(provider) + "/upgrade" }

func (p *Pages) scope(c echo.Context) releases.Scope {
	return releases.Scope{Store: p.Store, Provider: c.Param("namespace") + "/" + c.Param("name"), Audience: auth.From(c.Request().Context()).Audience}
}

// providerFrame is that of a page below the provider's.
func providerFrame(provider, title string) frame {
	return frame{
		Title: title + " · " + shortProvider(provider), Nav: providerURL(provider),
		Crumbs: []link{{shortProvider(provider), providerURL(provider)}, {Text: title}},
	}
}

type providerView struct {
	releases.HeatMap
	Provider, Last string
	Page           int
}

// showProvider draws the provider's issues by its versions.
func (p *Pages) showProvider(c echo.Context) error {
	scope := p.scope(c)
	page, _ := strconv.ParseInt(c.QueryParam("page"), 10, 16) // What is no number is the first page.
	v := providerView{Provider: scope.Provider, Last: c.QueryParam("to"), Page: int(max(page, 1))}
	var err error
	if v.HeatMap, err = scope.HeatMap(c.Request().Context(), v.Last, int16(page)); err != nil {
		return err
	}
	return p.render(c, frame{Title: shortProvider(v.Provider), Nav: providerURL(v.Provider)}, providerPage(v))
}

func (v providerView) url(last string, page int) string {
	query := url.Values{}
	if last != "" {
		query.Set("to", last)
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return (&url.URL{Path: providerURL(v.Provider), RawQuery: query.Encode()}).String()
}

// heat is the class for a column's count, against the highest in view.
func (v providerView) heat(column releases.Column) string {
	var most int64 = 1
	for _, c := range v.Columns {
		most = max(most, c.Bugs)
	}
	return fmt.Sprint("heat-", math.Ceil(4*float64(column.Bugs)/float64(most)))
}

// bugCount does not say 0, which would call a version clean that was never run.
func bugCount(column releases.Column) string {
	if column.Bugs == 0 {
		return "–"
	}
	return strconv.FormatInt(column.Bugs, 10)
}

// spotLook is how one bug on one version is drawn. Basis is a class: a run fills
// the spot, an inference outlines it, and a claim leaves a dot.
type spotLook struct {
	look
	Basis string
}

func lookOfSpot(s releases.Spot) spotLook {
	switch {
	case s.Cell.Measured:
		return spotLook{cellLook(s.Cell), "measured"}
	case s.Answer.Answer == fix.IsUnknown:
		return spotLook{look{Text: "Unknown", Tone: toneNone}, "unknown"}
	case s.Basis == fix.ByClaim && s.Answer.Answer == fix.IsAffected:
		return spotLook{look{Text: "Said to be affected", Tone: toneBad}, "claimed"}
	case s.Basis == fix.ByClaim:
		return spotLook{look{Text: "Said to be unaffected", Tone: toneGood}, "claimed"}
	case s.Answer.Answer == fix.IsAffected:
		return spotLook{look{Text: "Affected, inferred", Tone: toneBad}, "inferred"}
	case s.Cell.Instead != "":
		return spotLook{cellLook(s.Cell), "inferred"}
	}
	return spotLook{look{Text: "Not affected, inferred", Tone: toneGood}, "inferred"}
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
