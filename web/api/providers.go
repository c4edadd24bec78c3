package api

import (
	"math"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

func providerRoutes(g group) {
	const get = "GET /providers/{namespace}/{name}"
	route(g, op(get+"/releases", "list_releases", "List a provider's releases, newest first"), listReleases)
	route(g, op(get+"/heat-map", "get_heat_map", "Get a provider's bugs by its versions"), getHeatMap)
	route(g, op(get+"/releases/{version}", "get_release", "Get what a release fixed and broke",
		"`effects` has the keys `fixed`, `claimed`, `still_fails`, `introduced` and `broke_again`."),
		func(c call, in *onRelease) (releases.Release, error) {
			return c.Provider(in.address()).Release(c.ctx, in.Version)
		})
	route(g, op(get+"/upgrade", "compare_versions", "List the known bugs that an upgrade gains and loses",
		"`bugs` has the keys `gained`, `maybe_gained`, `lost`, `maybe_lost` and `kept`."), compareVersions)
}

// OnProvider names the provider of an operation.
type OnProvider struct {
	Namespace string `path:"namespace" doc:"Such as hashicorp."`
	Name      string `path:"name" doc:"Such as random."`
}

type release struct {
	Version     string     `json:"version"`
	HasBuild    bool       `json:"has_build"`
	PublishedAt *time.Time `json:"published_at,omitempty"`
	Bugs        int64      `json:"bugs" doc:"How many it has, measured or inferred."`
}

type heatMap struct {
	Issues  int64             `json:"issues" doc:"All of the provider's, on the map or not."`
	Newest  string            `json:"newest,omitempty"`
	Columns []releases.Column `json:"columns" doc:"Oldest first."`
	Rows    []heatRow         `json:"rows"`
	Older   string            `json:"older,omitempty" doc:"Send it as to, for the versions before these."`
	Newer   string            `json:"newer,omitempty" doc:"Send it as to, for the versions after these."`
	Next    string            `json:"next,omitempty" doc:"The cursor of the next page of bugs. The last page has none."`
}

type heatRow struct {
	Bug   releases.Bug `json:"bug"`
	Spots []heatSpot   `json:"spots" doc:"One for each column."`
}

type heatSpot struct {
	Answer fix.Reply    `json:"answer"`
	Basis  fix.Basis    `json:"basis,omitempty"`
	Cell   verdict.Cell `json:"cell,omitzero" required:"false" doc:"That of the bug's version strip, where it has one."`
}

func (p OnProvider) address() string {
	return strings.ToLower(thread.Clean(p.Namespace + "/" + p.Name))
}

type onRelease struct {
	OnProvider
	Version string `path:"version"`
}

func listReleases(c call, in *OnProvider) (list[release], error) {
	all, bugs, err := c.Provider(in.address()).Releases(c.ctx)
	return listOf(all, func(r desk.Release) release { return release{r.Version, r.HasBuild, r.PublishedAt, bugs[r.Version]} }), err
}

type upgradeRequest struct {
	OnProvider
	From      string   `query:"from" required:"true"`
	To        string   `query:"to" doc:"The newest, unless it is given."`
	Resources []string `query:"resources" doc:"The resource types that you use. With none, all count."`
}

func compareVersions(c call, in *upgradeRequest) (releases.Upgrade, error) {
	return c.Provider(in.address()).Upgrade(c.ctx, in.From, in.To, strings.Join(in.Resources, " "))
}

type heatMapRequest struct {
	OnProvider
	To     string `query:"to" doc:"The last version to show. With none, or one that the desk does not know, it is the newest."`
	Cursor string `query:"cursor" maxLength:"200" doc:"The next of the page before."`
}

func getHeatMap(c call, in *heatMapRequest) (heatMap, error) {
	at, err := Paging{Cursor: in.Cursor}.after("heat map")
	if err == nil && in.To != "" {
		in.To, err = version.Parse(in.To)
	}
	if err != nil {
		return heatMap{}, triage.Refusal(err)
	}
	page := min(max(at.ID, 1), math.MaxInt16)
	m, err := c.Provider(in.address()).HeatMap(c.ctx, in.To, int16(page))
	shown := heatMap{Issues: m.Issues, Newest: m.Newest, Columns: m.Columns, Older: m.Older, Newer: m.Newer}
	shown.Rows = each(m.Rows, func(r releases.Row) heatRow {
		return heatRow{r.Bug, each(r.Spots, func(spot releases.Spot) heatSpot { return heatSpot{spot.Answer.Answer, spot.Basis, spot.Cell} })}
	})
	if at.ID = page + 1; m.More {
		shown.Next = at.String()
	}
	return shown, err
}
