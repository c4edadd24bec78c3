package api

import (
	"context"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

type insights struct {
	Bugs       int     `json:"bugs"`
	Judged     int     `json:"judged" doc:"Those that have an outcome."`
	Reproduced int     `json:"reproduced"`
	Outcomes   []tally `json:"outcomes" doc:"The commonest first, as are resources and obstacles."`
	Resources  []tally `json:"resources" doc:"By the resource that each report is most about."`
	Obstacles  []tally `json:"obstacles" doc:"Why runs are inconclusive."`
	ToOutcome  []int64 `json:"seconds_to_outcome" doc:"From each report's arrival here to its first outcome, shortest first."`
	ToFix      []int64 `json:"seconds_to_fix" doc:"From each issue's opening to the release with its fix, verified or claimed, shortest first. It needs both dates from GitHub."`
}

type tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

func (s *Server) getInsights(ctx context.Context, in *struct {
	Provider string `query:"provider" doc:"As namespace/name. With none, all count."`
},
) (*reply[insights], error) {
	sum, err := triage.Sum(ctx, s.Store, in.Provider, audience(ctx))
	count := func(t triage.Tally) tally { return tally(t) }
	seconds := func(d time.Duration) int64 { return int64(d.Seconds()) }
	return answer(insights{
		sum.Bugs, sum.Judged, sum.Reproduced, each(sum.Outcomes, count), each(sum.Resources, count), each(sum.Obstacles, count),
		each(sum.ToOutcome, seconds), each(sum.ToFix, seconds),
	}, err)
}
