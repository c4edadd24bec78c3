package api

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func runRoutes(g group) {
	route(g, op("GET /issues/{id}/runs", "list_runs", "List a revision's runs with their verdicts, oldest first"), onIssue(listRuns))
	route(g, op("GET /issues/{id}/runs/{run}", "get_run", "Get a run's files, output and diagnostics"), onIssue(getRun))
	route(g, op("GET /issues/{id}/runs/{run}/traffic", "list_traffic", "List what the provider asked of the simulated cloud"),
		onIssue(listTraffic))
}

// OnRun names one of an issue's runs.
type OnRun struct {
	OnIssue
	Run int64 `path:"run" doc:"The run's id."`
}

type runEntry struct {
	ID      int64  `json:"id"`
	Version string `json:"version"`
	Attempt int32  `json:"attempt"`
	verdict.Verdict
	RecordedBy string    `json:"recorded_by,omitempty" doc:"Who made a live record."`
	CreatedAt  time.Time `json:"created_at"`
}

type run struct {
	ScenarioHash string          `json:"scenario_hash" doc:"The hash of the revision that was run."`
	Engine       record.Build    `json:"engine"`
	Provider     record.Build    `json:"provider"`
	Others       []record.Build  `json:"others" doc:"The pinned builds."`
	Evidence     record.Evidence `json:"evidence"`
	Server       string          `json:"server,omitempty"`
	Stopped      string          `json:"stopped,omitempty" doc:"Why it was cut short or refused. Nothing in such a run counts."`
	StartedAt    time.Time       `json:"started_at"`
	Seconds      float64         `json:"seconds"`
	Steps        []runStep       `json:"steps" doc:"They end with the first that failed."`
}

type runStep struct {
	ProviderVersion string            `json:"provider_version"`
	Files           map[string]string `json:"files" doc:"Exactly what was written."`
	Commands        []command         `json:"commands"`
	State           json.RawMessage   `json:"state,omitempty" doc:"The engine's state after the step, with raw."`
	Reused          bool              `json:"reused,omitempty" doc:"An earlier run carried it out, on the same builds and files."`
}

type command struct {
	Phase       record.Phase        `json:"phase"`
	Line        string              `json:"line"`
	Failed      bool                `json:"failed"`
	Output      string              `json:"output"`
	Diagnostics []record.Diagnostic `json:"diagnostics"`
	Panic       string              `json:"panic,omitempty"`
	Plan        json.RawMessage     `json:"plan,omitempty" doc:"The engine's JSON of a plan that changes something, with raw."`
}

type exchange struct {
	Step int `json:"step" doc:"Counted from 1."`
	record.Exchange
	position int64
}

type runsRequest struct {
	OnRevision
	Paging
}

func listRuns(c call, s triage.Subject, in *runsRequest) (Page[runEntry], error) {
	return paged(in.Paging, "runs", func(after int64, _ int32) ([]desk.RunEntry, error) {
		number, err := in.number(s)
		if err != nil {
			return nil, err
		}
		rows, err := s.RunsOfRevision(c.ctx, number)
		return slices.DeleteFunc(rows, func(row desk.RunEntry) bool { return row.ID <= after }), err
	}, func(r desk.RunEntry) (int64, runEntry) {
		return r.ID, runEntry{r.ID, r.Version, r.Attempt, r.Verdict, r.RecordedBy, r.CreatedAt}
	})
}

type runRequest struct {
	OnRun
	Raw bool `query:"raw" doc:"Add the engine's own JSON of plans and state."`
}

func getRun(c call, s triage.Subject, in *runRequest) (run, error) {
	r, err := s.LoadRun(c.ctx, in.Run)
	raw := func(document json.RawMessage) json.RawMessage {
		if in.Raw {
			return document
		}
		return nil
	}
	steps := each(r.Steps, func(step record.Step) runStep {
		return runStep{step.ProviderVersion, step.Files, each(step.Commands, func(c record.Command) command {
			return command{c.Phase, c.Line, c.Failed, c.Output, c.Diagnostics, c.Panic, raw(c.Plan)}
		}), raw(step.State), step.Reused}
	})
	return run{r.Scenario, r.Engine, r.Provider, r.Others, r.Evidence, r.Server, r.Stopped, r.StartedAt, r.Duration.Seconds(), steps}, err
}

type trafficRequest struct {
	OnRun
	Paging
}

func listTraffic(c call, s triage.Subject, in *trafficRequest) (Page[exchange], error) {
	return paged(in.Paging, "traffic", func(after int64, _ int32) (all []exchange, err error) {
		r, err := s.LoadRun(c.ctx, in.Run)
		for i, step := range r.Steps {
			for _, e := range step.Traffic {
				all = append(all, exchange{i + 1, e, int64(len(all) + 1)})
			}
		}
		return slices.DeleteFunc(all, func(e exchange) bool { return e.position <= after }), err
	}, func(e exchange) (int64, exchange) { return e.position, e })
}
