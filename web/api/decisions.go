package api

import (
	"context"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func (s *Server) decisionRoutes() {
	const tag = "Triage"
	route(s, tag, operation{
		method: http.MethodPost, path: "/decisions", id: "decide", scope: access.Triage,
		summary: "Accept, snooze, assign, rule on or restore issues, or mark duplicates", about: "It applies to all the issues or to none.",
	}, s.decide)
	route(s, tag, operation{method: http.MethodGet, path: "/decisions", id: "list_decisions", scope: access.Triage, summary: "List the acts of triage, newest first"}, s.listDecisions)
	route(s, tag, operation{method: http.MethodPost, path: "/decisions/{decision}/undo", id: "undo_decision", scope: access.Triage, summary: "Take a decision back"},
		func(ctx context.Context, in *struct {
			ID int64 `path:"decision"`
		},
		) (*none, error) {
			return nil, triage.Undo(ctx, s.Store, callerOf(ctx).Name(), in.ID) // the scope includes private
		})
}

type newDecision struct {
	IssueIDs    []int64         `json:"issue_ids" minItems:"1" maxItems:"200"`
	Do          triage.Verb     `json:"do" enum:"accept,snooze,assign,rule,duplicate,restore"`
	Days        int             `json:"days,omitempty" doc:"For snooze."`
	Assignee    string          `json:"assignee,omitempty" doc:"For assign. With none, it unassigns."`
	Ruling      workflow.Ruling `json:"ruling,omitempty" doc:"For rule: by_design, user_error, upstream or wont_fix."`
	DuplicateOf int64           `json:"duplicate_of,omitempty" doc:"For duplicate: the id of the issue that they repeat."`
	Note        string          `json:"note,omitempty" doc:"For rule and duplicate."`
}

type decisionResult struct {
	ID int64 `json:"id,omitempty" doc:"For undo_decision. Left out where nothing had to change."`
}

func (s *Server) decide(ctx context.Context, in *struct{ Body newDecision }) (*reply[decisionResult], error) {
	d := triage.Decision{Do: in.Body.Do, Days: in.Body.Days, Assignee: in.Body.Assignee, Ruling: in.Body.Ruling, Note: in.Body.Note}
	if in.Body.DuplicateOf != 0 {
		original, err := s.open(ctx, in.Body.DuplicateOf)
		if err != nil {
			return nil, err
		}
		d.Of = &original
	}
	var subjects []triage.Subject
	for _, id := range in.Body.IssueIDs {
		subject, err := s.open(ctx, id)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, subject)
	}
	id, err := triage.Decide(ctx, s.Store, callerOf(ctx).Name(), subjects, d)
	return answer(decisionResult{id}, err)
}

type decision struct {
	ID        int64          `json:"id" doc:"For undo_decision."`
	Actor     string         `json:"actor"`
	Text      string         `json:"text"`
	UndoneBy  string         `json:"undone_by,omitempty"`
	CreatedAt time.Time      `json:"created_at"`
	Issues    []decidedIssue `json:"issues"`
}

type decidedIssue struct {
	ID     int64  `json:"issue_id"`
	Number int32  `json:"number,omitempty"`
	Title  string `json:"title"`
}

func (s *Server) listDecisions(ctx context.Context, in *struct{ Paging }) (*reply[Page[decision]], error) {
	return paged(in.Paging, "decisions", func(before, most int64) ([]triage.Act, error) {
		return triage.Activity(ctx, s.Store, before, int32(most), audience(ctx))
	}, func(a triage.Act) (int64, decision) {
		issues := each(a.Issues, func(i triage.NamedIssue) decidedIssue { return decidedIssue(i) })
		return a.ID, decision{a.ID, a.Actor, a.Text, a.UndoneBy, a.CreatedAt, issues}
	})
}
