package api

import (
	"bytes"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func triageRoutes(g group) {
	route(g, op("POST /issues/{id}/run", "run_issue", "Run what is not known yet",
		"With a version, it measures that one. With none, it starts from the thread and bisects."),
		act(func(c call, a triage.Actor, in *issueBody[versionChoice]) error { return a.Run(c.ctx, in.Body.Version) }))
	route(g, op("POST /issues/{id}/redo", "redo_issue", "Discard the sandbox's verdicts on one version or on all, and run again"),
		act(func(c call, a triage.Actor, in *issueBody[versionChoice]) error {
			return a.Redo(c.ctx, in.Body.Version)
		}))
	route(g, op("POST /issues/{id}/revert", "revert_scenario", "Go back to an earlier revision"),
		act(func(c call, a triage.Actor, in *issueBody[revisionChoice]) error {
			return a.Revert(c.ctx, in.Body.Revision)
		}))
	route(g, op("POST /issues/{id}/caveats/{index}/lift", "lift_caveat", "Say that a caveat of the scenario does not matter"),
		act(func(c call, a triage.Actor, in *onCaveat) error {
			return a.LiftCaveat(c.ctx, in.Body.BaseRevision, in.Index)
		}))
	route(g, op("PUT /issues/{id}/assertion", "set_assertion", "Say what holds on a healthy build"),
		act(func(c call, a triage.Actor, in *issueBody[assertion]) error {
			return a.Assert(c.ctx, in.Body.Assertion)
		}))
	route(g, op("POST /issues/{id}/cancel", "cancel_work", "End the issue's job"),
		act(func(c call, a triage.Actor, _ *OnIssue) error { return a.Cancel(c.ctx) }))
	route(g, op("PUT /issues/{id}/scenario", "set_scenario", "Replace the scenario, and run it",
		"It is the issue's at once, as a maintainer's edit is, whatever the runs then show.").large(), onDetail(setScenario))
	route(g, op("PUT /issues/{id}/corrections", "set_corrections", "Correct facts that were misread", "It replaces all earlier corrections."),
		act(func(c call, _ triage.Actor, in *issueBody[report.Corrections]) error {
			return c.Correct(c.ctx, in.ID, in.Body)
		}))
	route(g.needs(access.Admin), op("POST /issues/{id}/live", "add_live_record", "Upload the record of a run on a real account",
		"The body is the record.tar.gz that the zip's script left.",
		"Reprodesk judges it, but must take your word that it was made so.").large(), act(addLive))
	route(g, op("DELETE /issues/{id}/live/{version}", "discard_live_records", "Discard a version's live records"),
		act(func(c call, a triage.Actor, in *onVersion) error { return a.DiscardLive(c.ctx, in.Version) }))
	route(g, op("GET /issues/{id}/notes", "list_notes", "List the maintainers' notes"), onIssue(listNotes))
	route(g, op("POST /issues/{id}/notes", "add_note", "Leave a note for maintainers"),
		act(func(c call, a triage.Actor, in *issueBody[newNote]) error { return a.AddNote(c.ctx, in.Body.Text) }))
	route(g, op("DELETE /issues/{id}/notes/{note}", "delete_note", "Delete a note of your own"),
		act(func(c call, a triage.Actor, in *onNote) error { return a.DeleteNote(c.ctx, in.Note) }))
}

// act makes a handler of something that a maintainer does to an issue. It answers with the issue as it then stands.
func act[In namesIssue](do func(call, triage.Actor, *In) error) func(call, *In) (Issue, error) {
	return onIssue(func(c call, s triage.Subject, in *In) (Issue, error) {
		return c.issue(s.Issue.ID, do(c, s.As(c.Name), in))
	})
}

type issueBody[T any] struct {
	OnIssue
	Body T
}

type versionChoice struct {
	Version string `json:"version,omitempty"`
}

type revisionChoice struct {
	Revision int32 `json:"revision"`
}

type assertion struct {
	Assertion string `json:"assertion" doc:"An HCL condition over the state, such as length(random_id.a.hex) == 8."`
}

type newRevision struct {
	RevisionBase
	Scenario draftScenario `json:"scenario"`
	Note     string        `json:"note,omitempty"`
	Versions []string      `json:"versions,omitempty" maxItems:"50" doc:"To run, besides those that bisection picks."`
}

type newNote struct {
	Text string `json:"text"`
}

type note struct {
	ID        int64     `json:"id"`
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

type onNote struct {
	OnIssue
	Note int64 `path:"note"`
}

type liveRecord struct {
	OnIssue
	RawBody []byte `contentType:"application/gzip"`
}

func setScenario(c call, d triage.Detail, in *issueBody[newRevision]) (Issue, error) {
	sc := propose.Complete(d, scenario.Scenario(in.Body.Scenario))
	return c.issue(in.ID, d.As(c.Name).Revise(c.ctx, in.Body.BaseRevision, sc, in.Body.Note, in.Body.Versions...))
}

func addLive(c call, a triage.Actor, in *liveRecord) error {
	_, err := a.AddLive(c.ctx, bytes.NewReader(in.RawBody))
	return err
}

func listNotes(c call, s triage.Subject, _ *OnIssue) (list[note], error) {
	notes, err := s.Notes(c.ctx)
	return listOf(notes, func(n desk.Note) note { return note{n.ID, n.Author, n.Text, n.CreatedAt} }), err
}

type caveatLift struct {
	BaseRevision int32 `json:"base_revision" doc:"The revision whose caveats you have read."`
}

type onCaveat struct {
	OnIssue
	Index int `path:"index" doc:"Its place in the scenario's caveats, from 0."`
	Body  caveatLift
}
