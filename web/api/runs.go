package api

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func (s *Server) runRoutes() {
	const tag = "Scenarios"
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/runs", id: "list_runs", summary: "List a revision's runs with their verdicts, oldest first",
	}, s.listRuns)
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/runs/{run}", id: "get_run", summary: "Get a run's files, output and diagnostics",
	}, s.getRun)
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/runs/{run}/traffic", id: "list_traffic", summary: "List what the provider asked of the simulated cloud",
	}, s.listTraffic)
}

type runEntry struct {
	ID      int64  `json:"id"`
	Version string `json:"version"`
	Attempt int32  `json:"attempt"`
	verdict.Verdict
	RecordedBy string    `json:"recorded_by,omitempty" doc:"Who made a live record."`
	CreatedAt  time.Time `json:"created_at"`
}

func showRunEntry(r store.RunsOfScenarioRow) runEntry {
	return runEntry{r.ID, r.Version, r.Attempt, r.Verdict, r.RecordedBy, r.CreatedAt}
}

func (s *Server) listRuns(ctx context.Context, in *struct {
	OnRevision
	Paging
},
) (*reply[Page[runEntry]], error) {
	subject, r, err := s.revision(ctx, in.OnRevision)
	if err != nil {
		return nil, err
	}
	return paged(in.Paging, "runs", func(after, _ int64) ([]store.RunsOfScenarioRow, error) {
		rows, err := s.Store.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: subject.Bug.ID, Scenario: r.Scenario.Hash()})
		return slices.DeleteFunc(rows, func(row store.RunsOfScenarioRow) bool { return row.ID <= after }), err
	}, func(row store.RunsOfScenarioRow) (int64, runEntry) { return row.ID, showRunEntry(row) })
}

// OnRun names one of an issue's runs.
type OnRun struct {
	OnIssue
	Run int64 `path:"run" doc:"The run's id."`
}

func (s *Server) loadRun(ctx context.Context, in OnRun) (record.Run, error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return record.Run{}, err
	}
	return s.Store.LoadRun(ctx, subject.Bug.ID, in.Run)
}

type run struct {
	ScenarioHash string          `json:"scenario_hash" doc:"The hash of the revision that was run."`
	Engine       record.Build    `json:"engine"`
	Provider     record.Build    `json:"provider"`
	Others       []record.Build  `json:"others" doc:"The pinned builds."`
	Evidence     record.Evidence `json:"evidence"`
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

func (s *Server) getRun(ctx context.Context, in *struct {
	OnRun
	Raw bool `query:"raw" doc:"Add the engine's own JSON of plans and state."`
},
) (*reply[run], error) {
	r, err := s.loadRun(ctx, in.OnRun)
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
	return answer(run{r.Scenario, r.Engine, r.Provider, r.Others, r.Evidence, r.Stopped, r.StartedAt, r.Duration.Seconds(), steps}, err)
}

type exchange struct {
	Step int `json:"step" doc:"Counted from 1."`
	record.Exchange
	position int64
}

func (s *Server) listTraffic(ctx context.Context, in *struct {
	OnRun
	Paging
},
) (*reply[Page[exchange]], error) {
	return paged(in.Paging, "traffic", func(after, _ int64) (rest []exchange, err error) {
		r, err := s.loadRun(ctx, in.OnRun)
		var position int64
		for i, step := range r.Steps {
			for _, e := range step.Traffic {
				if position++; position > after {
					rest = append(rest, exchange{i + 1, e, position})
				}
			}
		}
		return rest, err
	}, func(e exchange) (int64, exchange) { return e.position, e })
}
