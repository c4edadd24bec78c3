package api

import (
	"bytes"
	"context"
	"net/http"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func (s *Server) triageRoutes() {
	const tag, post, put = "Triage", http.MethodPost, http.MethodPut
	action(s, operation{
		method: post, path: "/run", id: "run_issue", summary: "Run what is not known yet",
		about: "With a version, it measures that one. With none, it starts from the thread and bisects.",
	}, func(ctx context.Context, h triage.Actor, in versionChoice) error { return h.Run(ctx, in.Version) })
	action(s, operation{method: post, path: "/redo", id: "redo_issue", summary: "Discard the sandbox's verdicts on one version or on all, and run again"},
		func(ctx context.Context, h triage.Actor, in versionChoice) error { return h.Redo(ctx, in.Version) })
	action(s, operation{method: post, path: "/revert", id: "revert_scenario", summary: "Go back to an earlier revision"},
		func(ctx context.Context, h triage.Actor, in revisionChoice) error { return h.Revert(ctx, in.Revision) })
	action(s, operation{method: put, path: "/assertion", id: "set_assertion", summary: "Say what holds on a healthy build"},
		func(ctx context.Context, h triage.Actor, in assertion) error { return h.Assert(ctx, in.Assertion) })
	route(s, tag, operation{method: post, path: "/issues/{id}/cancel", id: "cancel_work", scope: access.Triage, summary: "End the issue's job"},
		func(ctx context.Context, in *OnIssue) (*reply[Issue], error) {
			return s.act(ctx, in.ID, func(h triage.Actor) error { return h.Cancel(ctx) })
		})
	route(s, tag, operation{
		method: put, path: "/issues/{id}/scenario", id: "set_scenario", scope: access.Triage, maxBody: LargeBody, summary: "Replace the scenario, and run it",
		about: "It is the issue's at once, as a maintainer's edit is, whatever the runs then show.",
	}, s.setScenario)
	route(s, tag, operation{
		method: put, path: "/issues/{id}/corrections", id: "set_corrections", scope: access.Triage, summary: "Correct facts that were misread",
		about: "It replaces all earlier corrections.",
	}, func(ctx context.Context, in *withBody[report.Corrections]) (*reply[Issue], error) {
		return s.act(ctx, in.ID, func(h triage.Actor) error { return ingest.Correct(ctx, s.Store, in.ID, h.Name, in.Body) })
	})

	route(s, tag, operation{
		method: post, path: "/issues/{id}/live", id: "add_live_record", scope: access.Admin, maxBody: LargeBody, summary: "Upload the record of a run on a real account",
		about: "The body is the record.tar.gz that the zip's script left. Reprodesk judges it, but must take your word that it was made so.",
	}, s.addLive)
	route(s, tag, operation{
		method: http.MethodDelete, path: "/issues/{id}/live/{version}", id: "discard_live_records", scope: access.Triage, summary: "Discard a version's live records",
	}, func(ctx context.Context, in *onVersion) (*reply[Issue], error) {
		return s.act(ctx, in.ID, func(h triage.Actor) error { return h.DiscardLive(ctx, in.Version) })
	})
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

type withBody[T any] struct {
	OnIssue
	Body T
}

// action serves a maintainer's act on an issue.
func action[T any](s *Server, o operation, do func(context.Context, triage.Actor, T) error) {
	o.path, o.scope = "/issues/{id}"+o.path, access.Triage
	route(s, "Triage", o, func(ctx context.Context, in *withBody[T]) (*reply[Issue], error) {
		return s.act(ctx, in.ID, func(h triage.Actor) error { return do(ctx, h, in.Body) })
	})
}

// act answers with the issue as it stands afterwards.
func (s *Server) act(ctx context.Context, id int64, do func(triage.Actor) error) (*reply[Issue], error) {
	subject, err := s.open(ctx, id)
	if err == nil {
		err = do(triage.Actor{Store: s.Store, BugID: subject.Bug.ID, Name: callerOf(ctx).Name()})
	}
	if err != nil {
		return nil, err
	}
	return s.issue(ctx, id)
}

type newRevision struct {
	RevisionBase
	Scenario draftScenario `json:"scenario"`
	Note     string        `json:"note,omitempty"`
	Versions []string      `json:"versions,omitempty" maxItems:"50" doc:"To run, besides those that bisection picks."`
}

func (s *Server) setScenario(ctx context.Context, in *withBody[newRevision]) (*reply[Issue], error) {
	d, err := s.read(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	sc := propose.Complete(d, scenario.Scenario(in.Body.Scenario))
	return s.act(ctx, in.ID, func(h triage.Actor) error {
		return h.Revise(ctx, in.Body.BaseRevision, sc, in.Body.Note, in.Body.Versions...)
	})
}

func (s *Server) addLive(ctx context.Context, in *struct {
	OnIssue
	RawBody []byte `contentType:"application/gzip"`
},
) (*reply[Issue], error) {
	return s.act(ctx, in.ID, func(h triage.Actor) error {
		_, err := h.AddLive(ctx, bytes.NewReader(in.RawBody))
		return err
	})
}
