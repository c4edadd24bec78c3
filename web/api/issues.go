package api

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

func (s *Server) issueRoutes() {
	const tag = "Issues"
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues", id: "search_issues", summary: "Search the issues",
		about: "Takes what the dashboard's search does: words, and qualifiers such as `is:open resource:random_password outcome:reproduced affects:3.5.0`.",
	}, s.searchIssues)
	route(s, tag, operation{
		method: http.MethodGet, path: "/issues/{id}", id: "get_issue", summary: "Get an issue, or wait for its result",
		about: "With `wait`, the answer comes as soon as `work` is `idle` or `failed`. While it is `queued` or `running`, ask again.",
	}, s.getIssue)
	route(s, tag, operation{
		method: http.MethodGet, path: "/repositories/{owner}/{name}/issues/{number}", id: "find_issue", summary: "Get an issue by its number on GitHub",
	}, s.findIssue)
	route(s, tag, operation{
		method: http.MethodGet, path: "/changes", id: "list_changes", summary: "Follow the issues as they change",
		about: "Oldest first, each issue once at its last change. Keep `next` and send it as `cursor`: it never expires, and nothing is missed. " +
			"With no cursor the feed starts with every issue, and with the cursor `now` with what is still to come. `wait` waits for the first change.",
	}, s.listChanges)
}

// Issue is an issue with the standing of its bug.
type Issue struct {
	ID         int64      `json:"id" doc:"The desk's own. Its page is /issues/ID."`
	Repository string     `json:"repository,omitempty" doc:"As owner/name."`
	Number     int32      `json:"number,omitempty" doc:"On GitHub."`
	URL        string     `json:"url,omitempty" doc:"On GitHub."`
	Private    bool       `json:"private"`
	Title      string     `json:"title"`
	Author     string     `json:"author,omitempty"`
	Closed     bool       `json:"closed"`
	Labels     []string   `json:"labels"`
	Reactions  int32      `json:"reactions"`
	OpenedAt   *time.Time `json:"opened_at,omitempty"`

	Provider        string        `json:"provider,omitempty" doc:"As namespace/name."`
	ReportedVersion string        `json:"reported_version,omitempty"`
	Resources       []string      `json:"resources"`
	Symptom         scenario.Kind `json:"symptom,omitempty"`

	Work     workflow.Work   `json:"work"`
	Progress string          `json:"progress,omitempty" doc:"What the job is doing. With the scope triage, also why it failed."`
	Outcome  verdict.Outcome `json:"outcome,omitempty"`
	Reason   string          `json:"reason,omitempty" doc:"Why that is the outcome, and what would change it."`
	Revision int32           `json:"revision,omitempty" doc:"Of its scenario, once it has one."`

	FixStatus      fix.Status `json:"fix_status"`
	FixedIn        string     `json:"fixed_in,omitempty" doc:"The first measured good version after the last bad one."`
	ClaimedFixedIn string     `json:"claimed_fixed_in,omitempty" doc:"Somebody's word."`

	Queue        workflow.Queue  `json:"queue"`
	Accepted     bool            `json:"accepted"`
	Assignee     string          `json:"assignee,omitempty"`
	SnoozedUntil *time.Time      `json:"snoozed_until,omitempty"`
	Ruling       workflow.Ruling `json:"ruling,omitempty"`
	RulingNote   string          `json:"ruling_note,omitempty"`
	DuplicateOf  *int64          `json:"duplicate_of,omitempty" doc:"The id of the issue that it repeats."`
}

func showIssue(ctx context.Context, s triage.Subject) Issue {
	i, b := s.Issue, s.Bug
	doing, _ := work.Progress(b, callerOf(ctx).May(access.Triage))
	return Issue{
		ID: i.ID, Repository: s.Repository.Name, Number: i.Number, URL: i.URL, Private: i.Audience != workflow.Everybody,
		Title: i.Title, Author: i.Author, Closed: i.Closed, Labels: i.Labels, Reactions: i.Reactions, OpenedAt: i.OpenedAt,
		Provider: b.Provider, ReportedVersion: b.ReportedVersion, Resources: b.Resources, Symptom: b.Symptom,
		Work: b.Work, Progress: doing, Outcome: b.Outcome, Reason: b.Reason, Revision: b.Revision,
		FixStatus: b.FixStatus, FixedIn: b.FixedIn, ClaimedFixedIn: b.ClaimedIn,
		Queue: b.Queue, Accepted: b.Accepted, Assignee: b.Assignee, SnoozedUntil: b.SnoozedUntil,
		Ruling: b.Ruling, RulingNote: b.RulingNote, DuplicateOf: b.DuplicateOf,
	}
}

// OnIssue names the issue of an operation.
type OnIssue struct {
	ID int64 `path:"id" doc:"The issue's id on the desk."`
}

// open is the only way to an issue, and finds none that the caller may not see.
func (s *Server) open(ctx context.Context, id int64) (triage.Subject, error) {
	return triage.Open(ctx, s.Store, id, audience(ctx))
}

func (s *Server) read(ctx context.Context, id int64) (triage.Detail, error) {
	subject, err := s.open(ctx, id)
	if err != nil {
		return triage.Detail{}, err
	}
	return triage.Read(ctx, s.Store, subject)
}

func (s *Server) issue(ctx context.Context, id int64) (*reply[Issue], error) {
	subject, err := s.open(ctx, id)
	return answer(showIssue(ctx, subject), err)
}

func (s *Server) getIssue(ctx context.Context, in *struct {
	OnIssue
	Waiting
},
) (*reply[Issue], error) {
	var subject triage.Subject
	err := in.until(ctx, func() (_ bool, err error) {
		subject, err = s.open(ctx, in.ID)
		return !subject.Bug.Work.Busy(), err
	})
	return answer(showIssue(ctx, subject), err)
}

func (s *Server) findIssue(ctx context.Context, in *struct {
	OnRepository
	Number int32 `path:"number"`
},
) (*reply[Issue], error) {
	id, err := s.Store.FindIssueByName(ctx, store.FindIssueByNameParams{Repository: in.fullName(), Number: in.Number})
	if err != nil {
		return nil, fmt.Errorf("looking an issue up by name: %w", err)
	}
	return s.issue(ctx, id)
}

type searchRequest struct {
	Query string `query:"q"`
	Sort  string `query:"sort" default:"rank" enum:"rank,newest,changed,reactions"`
	Paging
}

type searchResult struct {
	Page[Issue]
	Total int64 `json:"total" doc:"How many match, on all pages."`
}

func (s *Server) searchIssues(ctx context.Context, in *searchRequest) (*reply[searchResult], error) {
	at, err := in.after(in.Sort)
	if err != nil {
		return nil, err
	}
	page, err := triage.Find(ctx, s.Store, triage.Search{
		Query: thread.Clean(in.Query), Sort: in.Sort, Audience: audience(ctx), Size: in.Limit + 1, AfterID: at.ID, AfterWeight: at.Weight,
	})
	if err != nil {
		return nil, err
	}
	rows, found := page.Rows, searchResult{Total: page.Total}
	if len(rows) > int(in.Limit) {
		rows = rows[:in.Limit]
		found.Next = cursor{in.Sort, rows[in.Limit-1].ID, rows[in.Limit-1].Weight}.String()
	}
	subjects, err := triage.OpenAll(ctx, s.Store, each(rows, func(row store.Listed) int64 { return row.ID }), audience(ctx))
	for _, row := range rows {
		if subjects[row.ID] != nil {
			found.Items = append(found.Items, showIssue(ctx, *subjects[row.ID]))
		}
	}
	return answer(found, err)
}
