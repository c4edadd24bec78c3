package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/releases"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func (s *Server) providerRoutes() {
	const tag, path = "Providers", "/providers/{namespace}/{name}"
	route(s, tag, operation{method: http.MethodGet, path: path + "/releases", id: "list_releases", summary: "List a provider's releases, newest first"}, s.listReleases)
	route(s, tag, operation{method: http.MethodGet, path: path + "/heat-map", id: "get_heat_map", summary: "Get a provider's bugs by its versions"}, s.getHeatMap)
	route(s, tag, operation{
		method: http.MethodGet, path: path + "/releases/{version}", id: "get_release", summary: "Get what a release fixed and broke",
		about: "`effects` has the keys `fixed`, `claimed`, `still_fails`, `introduced` and `broke_again`.",
	}, s.getRelease)
	route(s, tag, operation{
		method: http.MethodGet, path: path + "/upgrade", id: "compare_versions", summary: "List the known bugs that an upgrade gains and loses",
		about: "`bugs` has the keys `gained`, `maybe_gained`, `lost`, `maybe_lost` and `kept`.",
	}, s.compareVersions)
}

// OnProvider names the provider of an operation.
type OnProvider struct {
	Namespace string `path:"namespace" doc:"Such as hashicorp."`
	Name      string `path:"name" doc:"Such as random."`
}

func (p OnProvider) address() string {
	return strings.ToLower(thread.Clean(p.Namespace + "/" + p.Name))
}

func (s *Server) scope(ctx context.Context, p OnProvider) releases.Scope {
	return releases.Scope{Store: s.Store, Provider: p.address(), Audience: audience(ctx)}
}

type release struct {
	Version     string     `json:"version"`
	HasBuild    bool       `json:"has_build"`
	PublishedAt *time.Time `json:"published_at,omitempty"`
	Bugs        int64      `json:"bugs" doc:"How many it has, measured or inferred."`
}

func (s *Server) listReleases(ctx context.Context, in *OnProvider) (*reply[list[release]], error) {
	releases, bugs, err := s.scope(ctx, *in).Releases(ctx)
	return listed(releases, err, func(r store.Release) release { return release{r.Version, r.HasBuild, r.PublishedAt, bugs[r.Version]} })
}

func (s *Server) getRelease(ctx context.Context, in *struct {
	OnProvider
	Version string `path:"version"`
},
) (*reply[releases.Release], error) {
	return answer(s.scope(ctx, in.OnProvider).Release(ctx, in.Version))
}

func (s *Server) compareVersions(ctx context.Context, in *struct {
	OnProvider
	From      string   `query:"from" required:"true"`
	To        string   `query:"to" doc:"The newest, unless it is given."`
	Resources []string `query:"resources" doc:"The resource types that you use. With none, all count."`
},
) (*reply[releases.Upgrade], error) {
	return answer(s.scope(ctx, in.OnProvider).Upgrade(ctx, in.From, in.To, strings.Join(in.Resources, " ")))
}
