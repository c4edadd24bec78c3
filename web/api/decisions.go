package api

import (
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func decisionRoutes(g group) {
	route(g, op("POST /decisions", "decide", "Accept, snooze, assign, rule on or restore issues, or mark duplicates",
		"It applies to all the issues or to none."), decide)
	route(g, op("GET /decisions", "list_decisions", "List the acts of triage, newest first"), listDecisions)
	action(g, op("POST /decisions/{decision}/undo", "undo_decision", "Take a decision back"),
		func(c call, in *onDecision) error { return c.Undo(c.ctx, in.ID) })
	// The views are the whole desk's and may name what is private, so even reading them takes the scope triage.
	route(g, op("GET /views", "list_views", "List the saved views"), listViews)
	action(g, op("POST /views", "save_view", "Save a search for all maintainers", "The same name again replaces it."),
		func(c call, in *body[savedView]) error { return c.SaveView(c.ctx, in.Body.Name, in.Body.Query) })
	action(g, op("DELETE /views", "delete_view", "Delete a saved view"),
		func(c call, in *onView) error { return c.DeleteView(c.ctx, in.Name) })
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

type savedView struct {
	Name  string `json:"name"`
	Query string `json:"query" doc:"The q of search_issues."`
}

type onDecision struct {
	ID int64 `path:"decision"`
}

// onView has the name in the query, since it may have slashes, or be "..".
type onView struct {
	Name string `query:"name" required:"true"`
}

func decide(c call, in *body[newDecision]) (result decisionResult, err error) {
	d := triage.Decision{Do: in.Body.Do, Days: in.Body.Days, Assignee: in.Body.Assignee, Ruling: in.Body.Ruling, Note: in.Body.Note}
	subjects, err := c.OpenToAct(c.ctx, in.Body.IssueIDs...)
	if err == nil && in.Body.DuplicateOf != 0 {
		d.Of = new(triage.Subject)
		*d.Of, err = c.Open(c.ctx, in.Body.DuplicateOf)
	}
	if err == nil {
		result.ID, err = c.Decide(c.ctx, subjects, d)
	}
	return result, err
}

func listDecisions(c call, in *Paging) (Page[search.Decision], error) {
	load := func(before int64, most int32) ([]search.Decision, error) { return c.Activity(c.ctx, before, most) }
	return paged(*in, "decisions", load, func(d search.Decision) (int64, search.Decision) { return d.ID, d })
}

func listViews(c call, _ *none) (list[savedView], error) {
	views, err := c.Views(c.ctx)
	return listOf(views, func(v desk.View) savedView { return savedView(v) }), err
}
