package api

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
)

func (s *Server) scenarioRoutes() {
	const tag = "Scenarios"
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/scenario", id: "get_scenario", summary: "Get the configuration and steps that are run",
		about: "The configuration is in each step's `files`. An issue has no scenario until a job has drafted one.",
	}, s.getScenario)
	route(s, tag, operation{method: http.MethodGet, path: "/issues/{id}/revisions", id: "list_revisions", summary: "List the scenario's revisions, newest first"}, s.listRevisions)
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/export/scenario.zip", id: "export_zip", file: zipType, summary: "Download the scenario as plain files, with a script",
	}, s.exported(zipType, func(_ context.Context, d triage.Detail, release string) (triage.File, error) { return d.Zip(release) }))
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}/export/test.go", id: "export_test", file: textType, summary: "Download a regression test in Go",
	}, s.exported(textType+"; charset=utf-8", func(ctx context.Context, d triage.Detail, release string) (triage.File, error) {
		return d.GoTest(ctx, s.Store, release)
	}))
}

const zipType, textType = "application/zip", "text/plain"

// draftScenario is a scenario in which all but the steps may be left out.
type draftScenario struct {
	Format     int                  `json:"format,omitempty"`
	Provider   string               `json:"provider,omitempty" doc:"The issue's, unless it is given."`
	Steps      []scenario.Step      `json:"steps" doc:"Each lists all of its files, such as main.tf, and no terraform block. The state stays from step to step."`
	Pins       map[string]string    `json:"pins,omitempty" doc:"Versions of other providers, by namespace/name."`
	Symptom    scenario.Symptom     `json:"symptom,omitzero" doc:"The issue's, unless it is given."`
	CloudRules []scenario.CloudRule `json:"cloud_rules,omitempty" doc:"Assumptions about what the cloud answers."`
}

type revision struct {
	Revision    int32                 `json:"revision"`
	Hash        string                `json:"hash"`
	Author      string                `json:"author,omitempty" doc:"Left out where it was drafted from the thread."`
	Note        string                `json:"note,omitempty"`
	Minimal     bool                  `json:"minimal" doc:"Reduction found no single part that can go."`
	Scenario    scenario.Scenario     `json:"scenario"`
	Unreduced   *scenario.Scenario    `json:"unreduced,omitempty" doc:"As it was before reduction."`
	Assumptions []scenario.Assumption `json:"assumptions" doc:"Where it departs from the reporter's words."`
}

// OnRevision names one of an issue's scenarios.
type OnRevision struct {
	OnIssue
	Revision int32 `query:"revision" minimum:"0" doc:"The current one, unless it is given."`
}

func (s *Server) revision(ctx context.Context, in OnRevision) (triage.Subject, store.Revision, error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return subject, store.Revision{}, err
	}
	number := cmp.Or(in.Revision, subject.Bug.Revision)
	if number == 0 {
		return subject, store.Revision{}, huma.Error404NotFound("This issue has no scenario. " + cmp.Or(subject.Bug.Reason, "Wait for its result."))
	}
	r, err := s.Store.LoadRevision(ctx, subject.Bug.ID, number)
	return subject, r, err
}

func (s *Server) getScenario(ctx context.Context, in *OnRevision) (*reply[revision], error) {
	_, r, err := s.revision(ctx, *in)
	return answer(revision{r.Number, r.Scenario.Hash(), r.Author, r.Note, r.Minimal, r.Scenario, r.Unreduced, r.Assumptions}, err)
}

type revisionEntry struct {
	Revision  int32     `json:"revision"`
	Hash      string    `json:"hash"`
	Author    string    `json:"author,omitempty"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

func (s *Server) listRevisions(ctx context.Context, in *OnIssue) (*reply[list[revisionEntry]], error) {
	subject, err := s.open(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	rows, err := s.Store.ScenariosOfBug(ctx, subject.Bug.ID)
	return listed(rows, err, func(r store.ScenariosOfBugRow) revisionEntry { return revisionEntry(r) })
}

type exportRequest struct {
	OnIssue
	Version string `query:"version" doc:"The provider version that it is for."`
}

type download struct {
	Type        string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *Server) exported(mediaType string, export func(context.Context, triage.Detail, string) (triage.File, error)) func(context.Context, *exportRequest) (*download, error) {
	return func(ctx context.Context, in *exportRequest) (*download, error) {
		d, err := s.read(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		file, err := export(ctx, d, in.Version)
		return &download{mediaType, mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}), file.Content}, err
	}
}
