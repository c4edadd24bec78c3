package api

import (
	"cmp"
	"context"
	"mime"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func scenarioRoutes(g group) {
	route(g, op("GET /issues/{id}/scenario", "get_scenario", "Get the configuration and steps that are run",
		"The configuration is in each step's `files`. An issue has no scenario until a job has drafted one."), onIssue(getScenario))
	route(g, op("GET /issues/{id}/revisions", "list_revisions", "List the scenario's revisions, newest first"), onIssue(listRevisions))
	export(g, op("GET /issues/{id}/export/scenario.zip", "export_zip", "Download the scenario as plain files, with a script"),
		"application/zip", func(d triage.Detail, _ context.Context, release string) (triage.File, error) { return d.Zip(release) })
	export(g, op("GET /issues/{id}/export/test.go", "export_test", "Download a regression test in Go"),
		echo.MIMETextPlainCharsetUTF8, triage.Detail.GoTest)
}

// draftScenario is a scenario in which all but the steps may be left out.
type draftScenario struct {
	Format     int                  `json:"format,omitempty"`
	Provider   string               `json:"provider,omitempty" doc:"The issue's, unless it is given."`
	Steps      []scenario.Step      `json:"steps" doc:"Each lists all of its files, with no terraform block. They share one state."`
	Pins       map[string]string    `json:"pins,omitempty" doc:"Versions of other providers, by namespace/name."`
	Symptom    scenario.Symptom     `json:"symptom,omitzero" doc:"The issue's, unless it is given."`
	CloudRules []scenario.CloudRule `json:"cloud_rules,omitempty" doc:"Assumptions about what the cloud answers."`
}

type revision struct {
	Revision    int32                 `json:"revision"`
	Hash        string                `json:"hash"`
	Author      string                `json:"author,omitempty" doc:"Left out where it was drafted from the thread."`
	Note        string                `json:"note,omitempty"`
	Origin      scenario.Origin       `json:"origin"`
	Caveats     []scenario.Caveat     `json:"caveats" doc:"Why its runs prove less than they seem to."`
	Minimal     bool                  `json:"minimal" doc:"Reduction found no single part that can go."`
	Scenario    scenario.Scenario     `json:"scenario"`
	Unreduced   *scenario.Scenario    `json:"unreduced,omitempty" doc:"As it was before reduction."`
	Assumptions []scenario.Assumption `json:"assumptions" doc:"Where it departs from the reporter's words."`
}

type revisionEntry struct {
	Revision  int32     `json:"revision"`
	Hash      string    `json:"hash"`
	Author    string    `json:"author,omitempty"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

type download struct {
	Type        string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// OnRevision names one of an issue's scenarios.
type OnRevision struct {
	OnIssue
	Revision int32 `query:"revision" minimum:"0" doc:"The current one, unless it is given."`
}

type exportRequest struct {
	OnIssue
	Version string `query:"version" doc:"The provider version that it is for."`
}

func (in OnRevision) number(s triage.Subject) (int32, error) {
	number := cmp.Or(in.Revision, s.Bug.Revision)
	if number == 0 {
		return 0, huma.Error404NotFound("This issue has no scenario. " + cmp.Or(s.Bug.Reason, "Wait for its result."))
	}
	return number, nil
}

func getScenario(c call, s triage.Subject, in *OnRevision) (revision, error) {
	number, err := in.number(s)
	if err != nil {
		return revision{}, err
	}
	r, err := s.LoadRevision(c.ctx, number)
	return revision{r.Number, r.Scenario.Hash(), r.Author, r.Note, r.Origin, r.Caveats, r.Minimal, r.Scenario, r.Unreduced, r.Assumptions}, err
}

func listRevisions(c call, s triage.Subject, _ *OnIssue) (list[revisionEntry], error) {
	rows, err := s.Revisions(c.ctx)
	return listOf(rows, func(r desk.RevisionEntry) revisionEntry { return revisionEntry(r) }), err
}

// export adds an operation that answers with a file.
func export(g group, o operation, contentType string, write func(triage.Detail, context.Context, string) (triage.File, error)) {
	mediaType, _, _ := strings.Cut(contentType, ";")
	content := map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
	o.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: content}}
	register(g, o, onDetail(func(c call, d triage.Detail, in *exportRequest) (*download, error) {
		file, err := write(d, c.ctx, in.Version)
		return &download{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}), file.Content}, err
	}))
}
